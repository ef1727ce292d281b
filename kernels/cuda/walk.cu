// Simulates walks on the GPU. Neighbouring threads take neighbouring replicates of one seeker, so
// they meet the same people, and their reads of standings coalesce.

#include <cuda/std/array>

#include <algorithm>
#include <climits>
#include <functional>
#include <utility>
#include <vector>

#include "cityties/error.hpp"
#include "common/homes.hpp"
#include "common/walk.hpp"
#include "cuda/ranker.cuh"
#include "cuda/segmented_sort.cuh"

namespace cityties::cuda {
namespace {

constexpr std::uint32_t walk_threads = block_size(256);

__device__ std::size_t grid_thread() {
  return std::size_t{blockIdx.x} * walk_threads + threadIdx.x;
}

Grid thread_each(std::size_t count, std::size_t shared_bytes = 0) {
  return {divide_up(count, walk_threads), walk_threads, shared_bytes};
}

__global__ void __launch_bounds__(walk_threads)
    homes_kernel(const Settlement* layout, const std::uint32_t parts, const std::uint64_t seed,
                 const std::uint32_t people, Offset* homes) {
  if (const std::size_t person = grid_thread(); person < people) {
    homes[person] = draw_home(layout, parts, seed, person);
  }
}

/// Each thread draws one person's attribute in one replicate. Each replicate is a segment of the
/// sort that follows.
__global__ void __launch_bounds__(walk_threads)
    keys_kernel(const Attributes attributes, const std::uint32_t people,
                const Segments<std::uint64_t> segments) {
  const std::size_t index = grid_thread();
  const auto column = static_cast<std::uint32_t>(index / people);
  const auto person = static_cast<std::uint32_t>(index % people);
  if (column < attributes.replicates.size()) {
    segments.keys[index] = attribute_key(attributes.seed, attributes.attribute,
                                         attributes.replicates.begin + column, person);
    segments.values[index] = person;
    if (person == 0) {
      segments.begins[column] = static_cast<int>(index);
      segments.ends[column] = static_cast<int>(index + people);
    }
  }
}

/// Each thread handles one standing in one replicate.
__global__ void __launch_bounds__(walk_threads)
    standings_kernel(const std::uint32_t* sorted, const std::uint32_t people,
                     const std::uint32_t columns, std::uint32_t* standings,
                     std::uint32_t* by_standing) {
  const std::size_t index = grid_thread();
  const std::size_t standing = index / columns;
  const std::size_t column = index % columns;
  if (standing < people) {
    const std::uint32_t person = sorted[column * people + standing];
    by_standing[index] = person;
    standings[std::size_t{person} * columns + column] = static_cast<std::uint32_t>(standing);
  }
}

/// The surroundings of a batch of origins.
struct DeviceSurroundings {
  const std::uint32_t* first_people;
  std::uint32_t near_positions;
  std::uint32_t near_capacity;
  /// These three arrays are indexed [origin][zone], [origin][near person] and [origin].
  std::uint32_t* positions;
  Neighbour* near;
  std::uint32_t* near_counts;
};

/// A block owns one origin. Shared memory holds the count of near people, the position of a group
/// that does not fit, and then how many people have been put in the group at each position.
__global__ void __launch_bounds__(walk_threads)
    surroundings_kernel(const DeviceJob job, const DeviceSurroundings out) {
  auto* shared = shared_memory<std::uint32_t>();
  std::uint32_t& count = shared[0];
  std::uint32_t& overflowing = shared[1];
  std::uint32_t* filled = shared + 2;
  for (std::uint32_t i = threadIdx.x; i < 2 + out.near_positions; i += walk_threads) {
    shared[i] = i == 1 ? no_position : 0;
  }
  __syncthreads();  // the counts are set

  const std::uint32_t origin = job.origins.begin + blockIdx.x;
  const double* ranks = job.entries_of(origin);
  Neighbour* near = out.near + std::size_t{blockIdx.x} * out.near_capacity;
  for (std::uint32_t zone = threadIdx.x; zone < job.zones; zone += walk_threads) {
    const std::uint32_t position = group_position(ranks[zone], ranks[origin]);
    out.positions[std::size_t{blockIdx.x} * job.zones + zone] = position;
    if (position < out.near_positions) {
      const std::uint32_t first = out.first_people[zone];
      const std::uint32_t people = out.first_people[zone + 1] - first;
      const std::uint32_t start = position + atomicAdd(&filled[position], people);
      atomicAdd(&count, people);
      if (start + people > out.near_capacity) {
        atomicMin(&overflowing, position);
        continue;
      }
      for (std::uint32_t i = 0; i < people; ++i) {
        near[start + i] = {first + i, position};
      }
    }
  }
  __syncthreads();  // the counts are final
  if (threadIdx.x == 0) {
    out.near_counts[blockIdx.x] = min(count, overflowing);
  }
}

struct DeviceCounts {
  /// The degrees are indexed [person][replicate in the batch].
  std::uint32_t* out_degrees;
  std::uint32_t* in_degrees;
  /// The first replicate's ties, if there is room for any.
  Tie* network;
  std::uint32_t network_capacity;
  std::uint32_t* network_size;
};

/// Each thread makes one seeker's walk in one replicate. No shared memory is used.
__global__ void __launch_bounds__(walk_threads)
    walk_kernel(const DeviceJob job, const DeviceSurroundings all, const Attributes attributes,
                const Range seekers, const DeviceCounts counts) {
  const std::uint32_t columns = attributes.replicates.size();
  const auto column = static_cast<std::uint32_t>(grid_thread() % columns);
  if (grid_thread() / columns >= seekers.size()) {
    return;
  }
  const auto seeker = static_cast<std::uint32_t>(seekers.begin + grid_thread() / columns);
  const std::uint32_t origin = attributes.zones[seeker];
  const std::size_t row = origin - job.origins.begin;
  const Surroundings around{all.positions + row * job.zones, all.near + row * all.near_capacity,
                            all.near_counts[row], all.near_counts[row] > *job.reach_of(origin)};
  std::uint32_t degree = 0;
  Walk(attributes, column, seeker).run(around, [&](std::uint32_t person) {
    ++degree;
    atomicAdd(&counts.in_degrees[std::size_t{person} * columns + column], 1U);
    if (column == 0 && counts.network_capacity > 0) {
      if (const std::uint32_t slot = atomicAdd(counts.network_size, 1U);
          slot < counts.network_capacity) {
        counts.network[slot] = {seeker, person};
      }
    }
  });
  counts.out_degrees[std::size_t{seeker} * columns + column] = degree;
}

constexpr std::uint32_t common_degrees = 64;
constexpr std::uint32_t people_per_thread = 32;
using DegreeCounts = ::cuda::std::array<std::uint32_t, common_degrees>;

/// Each thread counts the degrees of a run of people in one replicate. The common degrees are
/// counted in shared memory first. `totals` may be null.
__global__ void __launch_bounds__(walk_threads)
    degrees_kernel(const std::uint32_t* degrees, const std::uint32_t people,
                   const std::uint32_t columns, std::uint64_t* histogram, std::uint64_t* totals) {
  DegreeCounts& common = *shared_memory<DegreeCounts>();
  if (threadIdx.x < common_degrees) {
    common[threadIdx.x] = 0;
  }
  __syncthreads();  // the counts are 0
  const std::size_t column = grid_thread() % columns;
  const std::size_t first = grid_thread() / columns * people_per_thread;
  std::uint64_t total = 0;
  for (std::size_t person = first; person < first + people_per_thread && person < people;
       ++person) {
    const std::uint32_t degree = degrees[person * columns + column];
    total += degree;
    if (degree < common_degrees) {
      atomicAdd(&common[degree], 1U);
    } else {
      atomic_add(histogram + degree, 1);
    }
  }
  if (totals != nullptr) {
    atomic_add(totals + column, total);
  }
  __syncthreads();  // the counts are final
  if (threadIdx.x < common_degrees && common[threadIdx.x] != 0) {
    atomic_add(histogram + threadIdx.x, common[threadIdx.x]);
  }
}

class DeviceWalker final : public Walker {
 public:
  DeviceWalker(const WalkJob& job, std::shared_ptr<DeviceRows> rows)
      : job_(job),
        rows_(std::move(rows)),
        ranking_(*job.ranking, stream_),
        first_people_(job.first_people, stream_),
        zones_(job.zones, stream_),
        // Room for 24 ties a person is enough, since the mean is under 17 even with the most people
        // allowed.
        network_(job.keep_network ? 24 * std::size_t{job.people()} + 1000 : 0),
        network_size_(1),
        histogram_(job.people()) {
    const std::size_t quarter = free_device_bytes() / 4;
    const std::size_t entry_bytes =
        SegmentedSort<std::uint64_t>::bytes_per_item + 4 * sizeof(std::uint32_t);
    const std::size_t entries = std::min<std::size_t>(quarter / entry_bytes, INT_MAX);
    batch_replicates_ = std::clamp<std::size_t>(entries / job.people(), 1, 1 << 16);
    const std::size_t row_bytes = (sizeof(double) + sizeof(std::uint32_t)) * job.ranking->zones() +
                                  sizeof(Neighbour) * job.near_capacity;
    batch_rows_ = std::clamp<std::size_t>(quarter / row_bytes, 1, 64 * multiprocessors());
  }

  [[nodiscard]] std::uint32_t batch_replicates() const override { return batch_replicates_; }

  void start(Range replicates) override {
    replicates_ = replicates;
    const std::size_t entries = std::size_t{job_.people()} * replicates.size();
    for (DeviceArray<std::uint32_t>* array : {&standings_, &people_, &out_degrees_, &in_degrees_}) {
      array->reserve(entries);
    }
    in_degrees_.fill_bytes(0, stream_);
    network_size_.fill_bytes(0, stream_);
    launch(keys_kernel, thread_each(entries), stream_, attributes(), job_.people(),
           sort_.prepare(entries, replicates.size()));
    launch(standings_kernel, thread_each(entries), stream_, sort_.sort(64, stream_).values,
           job_.people(), replicates.size(), standings_.data(), people_.data());
  }

  void walk(Range origins) override {
    const auto capacity = static_cast<std::uint32_t>(replicates_.begin == 0 ? network_.size() : 0);
    const DeviceCounts counts{out_degrees_.data(), in_degrees_.data(), network_.data(), capacity,
                              network_size_.data()};
    for (std::uint32_t first = origins.begin; first < origins.end; first += batch_rows_) {
      const Range batch{first, std::min(origins.end, first + batch_rows_)};
      positions_.reserve(std::size_t{batch.size()} * job_.ranking->zones());
      near_.reserve(std::size_t{batch.size()} * job_.near_capacity);
      near_counts_.reserve(batch.size());
      const DeviceJob ranked = ranking_.rank(*rows_, batch, stream_);
      const DeviceSurroundings around{first_people_.data(), job_.near_positions,
                                      job_.near_capacity,   positions_.data(),
                                      near_.data(),         near_counts_.data()};
      launch(surroundings_kernel,
             {batch.size(), walk_threads, sizeof(std::uint32_t) * (2 + job_.near_positions)},
             stream_, ranked, around);
      const Range seekers{job_.first_people[batch.begin], job_.first_people[batch.end]};
      launch(walk_kernel, thread_each(std::size_t{seekers.size()} * replicates_.size()), stream_,
             ranked, around, attributes(), seekers, counts);
    }
    stream_.wait();
  }

  void finish(SimulatedAttribute& result) override {
    const DeviceArray<std::uint64_t> totals(replicates_.size());
    totals.fill_bytes(0, stream_);
    add_degrees(out_degrees_, nullptr, result.out_degrees);
    add_degrees(in_degrees_, totals.data(), result.in_degrees);
    totals.download(std::span(result.ties.totals).subspan(replicates_.begin, replicates_.size()),
                    stream_);
    if (job_.keep_network && replicates_.begin == 0) {
      if (result.ties.totals[0] > network_.size()) {
        throw DeviceError("The network has more ties than there was room for. Use `device=cpu`.");
      }
      result.network.resize(result.ties.totals[0]);
      network_.download(result.network, stream_);
    }
  }

 private:
  [[nodiscard]] Attributes attributes() const {
    return {standings_.data(), people_.data(), zones_.data(),
            replicates_,       job_.attribute, job_.seed};
  }

  void add_degrees(const DeviceArray<std::uint32_t>& degrees, std::uint64_t* totals,
                   std::vector<std::uint64_t>& sums) {
    histogram_.fill_bytes(0, stream_);
    launch(degrees_kernel,
           thread_each(divide_up(job_.people(), people_per_thread) * replicates_.size(),
                       sizeof(DegreeCounts)),
           stream_, degrees.data(), job_.people(), replicates_.size(), histogram_.data(), totals);
    std::vector<std::uint64_t> histogram(job_.people());
    histogram_.download(histogram, stream_);
    std::ranges::transform(histogram, sums, sums.begin(), std::plus{});
  }

  const WalkJob& job_;
  Stream stream_;
  std::shared_ptr<DeviceRows> rows_;
  UploadedJob ranking_;
  DeviceArray<std::uint32_t> first_people_;
  DeviceArray<std::uint32_t> zones_;
  DeviceArray<Tie> network_;
  DeviceArray<std::uint32_t> network_size_;
  DeviceArray<std::uint64_t> histogram_;
  std::uint32_t batch_replicates_ = 0;
  std::uint32_t batch_rows_ = 0;

  Range replicates_;
  SegmentedSort<std::uint64_t> sort_;
  DeviceArray<std::uint32_t> standings_;
  DeviceArray<std::uint32_t> people_;
  DeviceArray<std::uint32_t> out_degrees_;
  DeviceArray<std::uint32_t> in_degrees_;
  DeviceArray<std::uint32_t> positions_;
  DeviceArray<Neighbour> near_;
  DeviceArray<std::uint32_t> near_counts_;
};

}  // namespace

std::vector<Offset> draw_homes(const std::vector<Settlement>& layout, std::uint32_t people,
                               std::uint64_t seed) {
  const Stream stream;
  const DeviceArray parts(layout, stream);
  const DeviceArray<Offset> drawn(people);
  launch(homes_kernel, thread_each(people), stream, parts.data(),
         static_cast<std::uint32_t>(layout.size()), seed, people, drawn.data());
  std::vector<Offset> homes(people);
  drawn.download(homes, stream);
  return homes;
}

std::unique_ptr<Walker> make_walker(const WalkJob& job, std::shared_ptr<DeviceRows> rows) {
  return std::make_unique<DeviceWalker>(job, std::move(rows));
}

}  // namespace cityties::cuda
