#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "common/ranking.hpp"
#include "ties/plan.hpp"

namespace cityties {

/// psi(S + 2) - psi(2): the expected ties of a person with S others in reach.
double ties_per_person(double others);

/// What has been counted so far. It is all integer sums, so tallies of different rows add up to
/// the same bits in any order.
class Tally {
 public:
  explicit Tally(const Plan& plan);

  static std::size_t words_needed(const Plan& plan);

  /// Takes in reach[origin][limit], as a ranker gave it.
  void add_rows(int threads, Range origins, std::span<const FixedPeople> reach);

  /// [band][zone]
  [[nodiscard]] std::span<FixedTies> received_sums() {
    return std::span(words_).first(reach_start_);
  }
  [[nodiscard]] std::span<std::uint64_t> words() { return words_; }

  /// The others in reach of a zone, at the `kept`th kept limit.
  [[nodiscard]] double reachable(std::size_t kept, std::uint32_t zone) const;

  /// The ties that one person in a zone receives, from all bands up to `band`.
  [[nodiscard]] double received(std::size_t band, std::uint32_t zone) const;

  [[nodiscard]] double total(std::size_t city, std::size_t limit) const;

 private:
  void add_totals(Range origins, const FixedPeople* reach);

  const Plan& plan_;
  /// The pull, then reach[kept][zone], then totals[city][limit] as a whole and a fractional word.
  std::vector<std::uint64_t> words_;
  std::size_t reach_start_;
  std::size_t totals_start_;
};

}  // namespace cityties
