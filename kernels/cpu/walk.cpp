#include "cpu/walk.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "cpu/far_walks.hpp"
#include "cpu/group_ranker.hpp"
#include "cpu/near_walks.hpp"

namespace cityties::cpu {
namespace {

/// One person's entries for this many replicates fill a cache line.
constexpr std::uint32_t line_replicates = 16;

/// Returns whether the job is short, meaning that its numbers fit in 16 bits. Such jobs are
/// vectorised.
bool is_short(const WalkJob& job) {
  return job.people() <= most_short_people;
}

/// The attributes of a short job, stored in 16 bits.
struct ShortAttributes {
  /// Each person's standing, indexed [person][replicate].
  std::vector<std::uint16_t> standings;
  /// The person who has each standing, indexed [replicate][standing].
  std::vector<std::uint16_t> people;
};

/// Makes walks on one thread, and holds that thread's share of a batch's counts.
class Worker {
 public:
  Worker(const WalkJob& job, const ShortAttributes& shorts, std::unique_ptr<RowReader> reader)
      : job_(job),
        shorts_(shorts),
        reader_(std::move(reader)),
        ranker_(make_group_ranker(*job.ranking)),
        ranks_(std::size_t{group_rows} * job.ranking->zones()),
        positions_(job.ranking->zones()),
        filled_(job.near_positions),
        near_(job.near_capacity) {}

  void walk(const Attributes& attributes, Range origins) {
    const std::size_t zones = job_.ranking->zones();
    const std::size_t columns = attributes.replicates.size();
    short_in_degrees.resize(is_short(job_) ? job_.people() * columns : 0);
    far_in_degrees.resize(short_in_degrees.size());
    in_degrees.resize(is_short(job_) ? 0 : job_.people() * columns);
    scratch_.resize(columns);
    seeker_batch_.positions.resize(zones * SeekerBatch::most);
    seeker_batch_.best.resize(SeekerBatch::most * columns);
    seeker_batch_.out_degrees.resize(SeekerBatch::most * columns);
    while (origins.size() > 0) {
      const RowRequest request = next_group(*job_.ranking, origins);
      std::array<FixedPeople, group_rows> reach{};
      std::memset(ranks_.data(), blank_byte(GroupValue::rank), sizeof(double) * ranks_.size());
      ranker_->rank(*reader_, request, {.reach = reach.data(), .matrix = ranks_.data()}, nullptr);
      for (std::uint32_t row = 0; row < request.origins.size(); ++row) {
        const std::uint32_t origin = request.origins.begin + row;
        walk_from(attributes, origin, look_around(&ranks_[row * zones], origin, reach[row]));
      }
      origins.begin = request.origins.end;
    }
    send_party(attributes);
  }

  /// The ties received, indexed [person][replicate in the batch]. A job uses either the 16-bit
  /// table or the wider one.
  std::vector<std::uint16_t> short_in_degrees;
  std::vector<std::uint32_t> in_degrees;
  /// The ties that a short job's far walks add, indexed [replicate in the batch][standing].
  std::vector<std::uint16_t> far_in_degrees;
  /// Element d counts the seekers who made d ties.
  std::vector<std::uint64_t> out_degrees;
  std::vector<Tie> network;

 private:
  Surroundings look_around(const double* ranks, std::uint32_t origin, FixedPeople others) {
    std::ranges::transform(
        std::span(ranks, positions_.size()), positions_.begin(),
        [own = ranks[origin]](double rank) { return group_position(rank, own); });
    std::ranges::fill(filled_, 0);
    std::uint32_t count = 0;
    std::uint32_t overflowing = no_position;
    for (std::uint32_t zone = 0; zone < positions_.size(); ++zone) {
      const std::uint32_t position = positions_[zone];
      if (position >= job_.near_positions) {
        continue;
      }
      for (std::uint32_t person = job_.first_people[zone]; person < job_.first_people[zone + 1];
           ++person) {
        if (position + filled_[position] == job_.near_capacity) {
          overflowing = position;
          break;
        }
        near_[position + filled_[position]++] = {person, position};
        ++count;
      }
    }
    count = std::min(count, overflowing);
    return {positions_.data(), near_.data(), count, count > others};
  }

  void count_out_degree(std::size_t degree) {
    if (degree >= out_degrees.size()) {
      out_degrees.resize(degree + 1);
    }
    ++out_degrees[degree];
  }

  void count_out_degrees(const std::uint16_t* degrees, std::size_t count) {
    std::for_each_n(degrees, count, [&](std::size_t degree) { count_out_degree(degree); });
  }

  void send_party(const Attributes& attributes) {
    walk_far(attributes, {job_.people(), shorts_.people.data(), far_in_degrees.data()},
             seeker_batch_);
    count_out_degrees(seeker_batch_.out_degrees.data(),
                      seeker_batch_.size * attributes.replicates.size());
    seeker_batch_.size = 0;
  }

  void walk_short(const Attributes& attributes, std::uint32_t seeker, const Surroundings& around) {
    const std::size_t columns = attributes.replicates.size();
    const std::size_t member = seeker_batch_.size;
    const ShortTables tables{shorts_.standings.data(), short_in_degrees.data(),
                             &seeker_batch_.best[member * columns],
                             &seeker_batch_.out_degrees[member * columns], scratch_.data()};
    walk_near(attributes, around, seeker, tables);
    if (around.all_are_near) {
      count_out_degrees(tables.out_degrees, columns);
      return;
    }
    seeker_batch_.seekers[member] = seeker;
    for (std::size_t zone = 0; zone < positions_.size(); ++zone) {
      seeker_batch_.positions[zone * SeekerBatch::most + member] =
          static_cast<std::uint16_t>(positions_[zone]);
    }
    if (++seeker_batch_.size == SeekerBatch::most) {
      send_party(attributes);
    }
  }

  void walk_long(const Attributes& attributes, std::uint32_t seeker, const Surroundings& around) {
    const std::size_t columns = attributes.replicates.size();
    for (std::uint32_t column = 0; column < columns; ++column) {
      std::size_t degree = 0;
      Walk(attributes, column, seeker).run(around, [&](std::size_t person) {
        ++degree;
        ++in_degrees[person * columns + column];
      });
      count_out_degree(degree);
    }
  }

  void walk_from(const Attributes& attributes, std::uint32_t origin, const Surroundings& around) {
    for (std::uint32_t seeker = job_.first_people[origin]; seeker < job_.first_people[origin + 1];
         ++seeker) {
      if (is_short(job_)) {
        walk_short(attributes, seeker, around);
      } else {
        walk_long(attributes, seeker, around);
      }
      if (job_.keep_network && attributes.replicates.begin == 0) {
        Walk(attributes, 0, seeker).run(around, [&](std::uint32_t person) {
          network.push_back({seeker, person});
        });
      }
    }
  }

  const WalkJob& job_;
  const ShortAttributes& shorts_;
  std::unique_ptr<RowReader> reader_;
  std::unique_ptr<GroupRanker> ranker_;
  std::vector<double> ranks_;
  std::vector<std::uint32_t> positions_;
  /// For each position, the number of people put so far in the group that starts there.
  std::vector<std::uint32_t> filled_;
  std::vector<Neighbour> near_;
  std::vector<std::uint16_t> scratch_;
  SeekerBatch seeker_batch_;
};

class ThreadedWalker final : public Walker {
 public:
  ThreadedWalker(const WalkJob& job, ReaderFactory make_reader, int threads,
                 std::size_t memory_bytes)
      : job_(job), make_reader_(std::move(make_reader)), threads_(threads), workers_(threads) {
    // Rows are ranked again for each batch, so batches are as large as memory comfortably allows.
    const std::size_t bytes = std::min(memory_bytes / 2, std::size_t{threads_ + 2U} << 25);
    const std::size_t replicate_bytes = (3 + threads_) * sizeof(std::uint32_t) * job.people();
    batch_replicates_ = std::clamp<std::size_t>(bytes / replicate_bytes, 1, 1 << 16);
  }

  [[nodiscard]] std::uint32_t batch_replicates() const override { return batch_replicates_; }

  void start(Range replicates) override {
    const std::size_t people = job_.people();
    const std::size_t columns = replicates.size();
    replicates_ = replicates;
    standings_.resize(people * columns);
    people_.resize(people * columns);
    shorts_.people.resize(is_short(job_) ? people * columns : 0);
    parallel_chunks(threads_, columns, line_replicates,
                    [&](std::uint32_t begin, std::uint32_t end, std::size_t) {
                      std::vector<std::uint64_t> keys(people);
                      for (std::uint32_t column = begin; column < end; ++column) {
                        for (std::uint32_t person = 0; person < people; ++person) {
                          keys[person] = attribute_key(job_.seed, job_.attribute,
                                                       replicates.begin + column, person);
                        }
                        hwy::VQSort(keys.data(), people, hwy::SortAscending());
                        for (std::uint32_t standing = 0; standing < people; ++standing) {
                          people_[standing * columns + column] = person_of(keys[standing]);
                          standings_[person_of(keys[standing]) * columns + column] = standing;
                        }
                        if (is_short(job_)) {
                          std::ranges::transform(keys, &shorts_.people[column * people],
                                                 [](std::uint64_t key) { return person_of(key); });
                        }
                      }
                    });
    if (is_short(job_)) {
      shorts_.standings.assign(standings_.begin(), standings_.end());
    }
  }

  void walk(Range origins) override {
    const Attributes attributes{standings_.data(), people_.data(), job_.zones.data(),
                                replicates_,       job_.attribute, job_.seed};
    const std::size_t chunk = job_.people() > 4 * job_.ranking->zones() ? 1 : task_rows;
    parallel_chunks(threads_, origins.size(), chunk,
                    [&](std::uint32_t begin, std::uint32_t end, std::size_t thread) {
                      if (!workers_[thread]) {
                        workers_[thread] = std::make_unique<Worker>(job_, shorts_, make_reader_());
                      }
                      workers_[thread]->walk(attributes,
                                             {origins.begin + begin, origins.begin + end});
                    });
  }

  void finish(SimulatedAttribute& result) override {
    std::vector<std::uint32_t>& in_degrees =
        standings_;  // reuses the standings, which are finished with
    std::ranges::fill(in_degrees, 0);
    for (const std::unique_ptr<Worker>& worker : workers_) {
      if (worker) {
        std::ranges::transform(worker->in_degrees, in_degrees, in_degrees.begin(), std::plus{});
        std::ranges::transform(worker->short_in_degrees, in_degrees, in_degrees.begin(),
                               std::plus{});
        std::ranges::transform(worker->out_degrees, result.out_degrees, result.out_degrees.begin(),
                               std::plus{});
        std::ranges::copy(worker->network, std::back_inserter(result.network));
        add_far_ties(worker->far_in_degrees, in_degrees);
        worker->far_in_degrees.clear();
        worker->short_in_degrees.clear();
        worker->in_degrees.clear();
        worker->out_degrees.clear();
        worker->network.clear();
      }
    }
    for (std::size_t first = 0; first < in_degrees.size(); first += replicates_.size()) {
      for (std::uint32_t column = 0; column < replicates_.size(); ++column) {
        ++result.in_degrees[in_degrees[first + column]];
        result.ties.totals[replicates_.begin + column] += in_degrees[first + column];
      }
    }
  }

 private:
  void add_far_ties(const std::vector<std::uint16_t>& far,
                    std::vector<std::uint32_t>& in_degrees) const {
    for (std::size_t entry = 0; entry < far.size(); ++entry) {
      if (far[entry] != 0) {
        const std::size_t column = entry / job_.people();
        in_degrees[std::size_t{shorts_.people[entry]} * replicates_.size() + column] += far[entry];
      }
    }
  }

  const WalkJob& job_;
  ReaderFactory make_reader_;
  int threads_;
  std::uint32_t batch_replicates_ = 0;
  std::vector<std::unique_ptr<Worker>> workers_;
  Range replicates_;
  std::vector<std::uint32_t> standings_;
  ShortAttributes shorts_;
  std::vector<std::uint32_t> people_;
};

}  // namespace

std::unique_ptr<Walker> make_walker(const WalkJob& job, ReaderFactory make_reader, int threads,
                                    std::size_t memory_bytes) {
  return std::make_unique<ThreadedWalker>(job, std::move(make_reader), threads, memory_bytes);
}

}  // namespace cityties::cpu
