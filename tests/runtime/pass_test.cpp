// Checkpoints, and counts that are shared among processes.

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <barrier>
#include <filesystem>
#include <fstream>
#include <future>

#include "cityties/speed_model.hpp"
#include "support/cities.hpp"
#include "support/expect.hpp"

namespace cityties::test {
namespace {

namespace fs = std::filesystem;

/// Threads that stand in for processes.
class Meeting {
 public:
  explicit Meeting(int size) : size_(size), barrier_(size) {}

  class Member final : public Cluster {
   public:
    Member(Meeting& meeting, int rank) : meeting_(meeting), rank_(rank) {}

    [[nodiscard]] int size() const override { return meeting_.size_; }
    [[nodiscard]] int rank() const override { return rank_; }
    [[nodiscard]] int local_size() const override { return size(); }
    [[nodiscard]] int local_rank() const override { return rank_; }

    void sum(std::span<std::uint64_t> words) override {
      if (rank_ == 0) {
        meeting_.sums_.assign(words.size(), 0);
      }
      for (int turn = 0; turn < size(); ++turn) {
        if (turn == rank_) {
          std::ranges::transform(words, meeting_.sums_, meeting_.sums_.begin(), std::plus{});
        }
        meeting_.barrier_.arrive_and_wait();
      }
      std::ranges::copy(meeting_.sums_, words.begin());
      meeting_.barrier_.arrive_and_wait();
    }

   private:
    Meeting& meeting_;
    int rank_;
  };

 private:
  int size_;
  std::barrier<> barrier_;
  std::vector<std::uint64_t> sums_;
};

struct Interrupted {};

class Pass : public testing::Test {
 protected:
  void SetUp() override { fs::create_directories(folder); }
  void TearDown() override { fs::remove_all(folder); }

  [[nodiscard]] Context saving() {
    return {.device = Device::cpu,
            .checkpoint_folder = folder,
            .checkpoint_interval = 0s,
            .note = [this](std::string_view text) { notes += text; }};
  }

  /// Leaves a checkpoint of the first round.
  void interrupt_a_count() {
    Context context = saving();
    context.progress = [](std::string_view /*task*/, double done) {
      if (done > 0) {
        throw Interrupted{};
      }
    };
    EXPECT_THROW(count_ties(context, times, population, options), Interrupted);
  }

  const fs::path folder = fs::temp_directory_path() / ("cityties-pass-" + std::to_string(getpid()));
  const Places places = random_places(7000, Coordinates::metres, 9000, 1);
  const TravelTimes times = speed_model(places, parse_speeds("v2"));
  const std::vector<double> population = std::vector(7000, 2.5);
  const TieOptions options{.budgets = {20min, 30min}, .curve = {40min}};
  const Ties plain = count_ties({.device = Device::cpu}, times, population, options);
  std::string notes;
};

TEST_F(Pass, ResumesToTheSameBits) {
  interrupt_a_count();
  const Ties resumed = count_ties(saving(), times, population, options);
  EXPECT_NE(notes.find("1024 of 7000 rows done"), std::string::npos) << notes;
  expect_identical(resumed, plain);
  EXPECT_EQ(resumed.checkpoint, fs::directory_iterator(folder)->path());
}

TEST_F(Pass, NeverResumesAnotherJob) {
  interrupt_a_count();
  std::vector<double> more_people = population;
  more_people.back() += 1;
  Places moved = places;
  moved.x.back() += 1;
  count_ties(saving(), times, more_people, options);
  count_ties(saving(), speed_model(moved, parse_speeds("v2")), population, options);
  count_ties(saving(), speed_model(places, parse_speeds("v3")), population, options);
  count_ties(saving(), times, population, {.budgets = {30min, 20min}, .curve = {40min}});
  EXPECT_EQ(notes, "");
}

TEST_F(Pass, StartsAgainAfterDamage) {
  interrupt_a_count();
  std::fstream(fs::directory_iterator(folder)->path()).seekp(100) << "damage";
  expect_identical(count_ties(saving(), times, population, options), plain);
  EXPECT_NE(notes.find("damaged"), std::string::npos);
}

TEST_F(Pass, GivesEveryProcessTheSameBitsAsOneAlone) {
  for (const int size : {2, 3}) {
    interrupt_a_count();
    Meeting meeting(size);
    std::vector<std::future<Ties>> results;
    for (int rank = 0; rank < size; ++rank) {
      results.push_back(std::async(std::launch::async, [&, rank] {
        Meeting::Member member(meeting, rank);
        Context context = saving();
        context.cluster = &member;
        return count_ties(context, times, population, options);
      }));
    }
    for (std::future<Ties>& result : results) {
      const Ties ties = result.get();
      expect_identical(ties, plain);
      fs::remove(ties.checkpoint);
    }
  }
}

TEST_F(Pass, RefusesProcessesWithDifferentInput) {
  Meeting meeting(2);
  const auto count_as = [&](int rank) {
    Meeting::Member member(meeting, rank);
    const Context context{.device = Device::cpu, .cluster = &member};
    const std::vector<double> own_population(7000, 1.0 + rank);
    return is_refused([&] { return count_ties(context, times, own_population, options); },
                      "other input");
  };
  auto second = std::async(std::launch::async, count_as, 1);
  EXPECT_TRUE(count_as(0));
  EXPECT_TRUE(second.get());
}

}  // namespace
}  // namespace cityties::test
