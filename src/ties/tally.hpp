#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "common/ranking.hpp"
#include "ties/plan.hpp"

namespace cityties {

/// Returns psi(S + 2) - psi(2), the expected ties of a person who has S others in reach.
double ties_per_person(double others);

/// Holds what has been counted so far. It consists of integer sums, so tallies of different rows
/// add up to the same bits in any order.
class Tally {
 public:
  explicit Tally(const Plan& plan);

  static std::size_t words_needed(const Plan& plan);

  /// Adds the reach that a ranker found for some origins, indexed [origin][limit].
  void add_rows(int threads, Range origins, std::span<const FixedPeople> reach);

  /// Returns the sums of received ties, indexed [band][zone], for a ranker to add to.
  [[nodiscard]] std::span<FixedTies> received_sums() {
    return std::span(words_).first(reach_start_);
  }
  [[nodiscard]] std::span<std::uint64_t> words() { return words_; }

  /// Returns the other people in reach of a zone, at the limit Plan::kept_limits[kept].
  [[nodiscard]] double reachable(std::size_t kept, std::uint32_t zone) const;

  /// Returns the ties that one person in a zone receives, from all bands up to `band`.
  [[nodiscard]] double received(std::size_t band, std::uint32_t zone) const;

  [[nodiscard]] double total(std::size_t city, std::size_t limit) const;

 private:
  void add_totals(Range origins, const FixedPeople* reach);

  const Plan& plan_;
  /// Holds three tables in turn: received[band][zone], reach[kept][zone] and totals[city][limit].
  /// Each total takes two words, its whole part and its fraction.
  std::vector<std::uint64_t> words_;
  std::size_t reach_start_;
  std::size_t totals_start_;
};

}  // namespace cityties
