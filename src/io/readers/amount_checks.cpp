#include "io/readers/amount_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <variant>

#include "core/doubts.hpp"

namespace cityties::io {
namespace {

using End = std::uint32_t Flow::*;

/// The node at the `far` end that holds the total of every node at the `near` end, if one does.
std::optional<std::size_t> find_margin(std::span<const Flow> flows, std::size_t nodes, End near,
                                       End far) {
  constexpr std::size_t least_totals = 5;
  std::vector<double> sums(nodes);
  for (const Flow& flow : flows) {
    sums[flow.*far] += flow.amount;
  }
  const std::size_t largest = std::ranges::max_element(sums) - sums.begin();
  std::vector<double> with_largest(nodes);
  std::vector<double> with_others(nodes);
  for (const Flow& flow : flows) {
    (flow.*far == largest ? with_largest : with_others)[flow.*near] += flow.amount;
  }
  std::size_t totals = 0;
  for (std::size_t node = 0; node < nodes; ++node) {
    if (node == largest || with_others[node] == 0) {
      continue;
    }
    if (std::abs(with_largest[node] - with_others[node]) > 0.01 * with_others[node]) {
      return std::nullopt;
    }
    ++totals;
  }
  return totals >= least_totals ? std::optional(largest) : std::nullopt;
}

/// Of the distances between different points.
class DistanceTally {
 public:
  void add(double distance) {
    // Nearly every distance is neither 0 nor among the two largest.
    if (distance > 0 && distance <= next_largest_) {
      ++count_;
      return;
    }
    if (!std::isfinite(distance)) {
      return;
    }
    ++count_;
    zeros_ += distance == 0 ? 1 : 0;
    if (distance != largest_) {
      next_largest_ = std::max(next_largest_, std::min(distance, largest_));
      largest_ = std::max(largest_, distance);
    }
  }

  void check(const Context& context, const Input& file) const {
    constexpr std::string_view remedy = "Leave a distance blank where it is not known.";
    constexpr std::size_t least_zeros = 6;
    if (zeros_ >= least_zeros && 10 * zeros_ > count_ && zeros_ < count_) {
      question(context, Doubt::times,
               fmt::format("{}: {} of the {} distances between different points are 0, which "
                           "mostly means that they are not known.",
                           file.string(), zeros_, count_),
               remedy);
    }
    const bool is_all_nines =
        fmt::format("{}", largest_).find_first_not_of("9.") == std::string::npos;
    if (next_largest_ > 0 &&
        largest_ > (is_all_nines && largest_ >= 99 ? 5 : 1000) * next_largest_) {
      question(context, Doubt::times,
               fmt::format("{}: the distance {} is far above the next, {:.6g}, so it may mark one "
                           "that is not known.",
                           file.string(), largest_, next_largest_),
               remedy);
    }
  }

 private:
  std::size_t count_ = 0;
  std::size_t zeros_ = 0;
  double largest_ = 0;
  double next_largest_ = 0;
};

}  // namespace

void check_flows(const Context& context, const Input& file, std::span<const Flow> flows,
                 std::span<const std::string> ids) {
  for (const auto& [near, far] : {std::pair(&Flow::origin, &Flow::destination),
                                  std::pair(&Flow::destination, &Flow::origin)}) {
    if (const std::optional<std::size_t> margin = find_margin(flows, ids.size(), near, far)) {
      question(context, Doubt::totals,
               fmt::format("{}: each node's flow with '{}' is the sum of its others, so that seems "
                           "to be a total.",
                           file.string(), ids[*margin]),
               "Remove its rows.");
      return;
    }
  }
}

void check_distances(const Context& context, const Input& file, const Array& matrix) {
  if (matrix.rows != matrix.columns) {
    return;
  }
  DistanceTally tally;
  // Embedding refuses half-precision numbers itself.
  const auto add_all = [&]<class T>(std::span<const T> values) {
    if constexpr (std::is_arithmetic_v<T>) {
      // Between one cell of the diagonal and the next lie as many cells as a row has.
      for (std::size_t cell = 1; cell < values.size(); cell += matrix.rows + 1) {
        for (const T distance : values.subspan(cell, matrix.rows)) {
          tally.add(static_cast<double>(distance));
        }
      }
    }
  };
  std::visit(add_all, matrix.values);
  tally.check(context, file);
}

void check_distances(const Context& context, const Input& file,
                     std::span<const WeightedPair> pairs) {
  DistanceTally tally;
  for (const auto& [first, second, distance, weight] : pairs) {
    if (first != second && weight > 0) {
      tally.add(distance);
    }
  }
  tally.check(context, file);
}

}  // namespace cityties::io
