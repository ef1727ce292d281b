// A budget is identified if the data rule out both the shortest and the longest budget tried. Each
// of these edges includes its plateau, which is the run of budgets next to it that the cities' ties
// cannot tell apart from it.

#include "fit/identification.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "core/host_device.hpp"
#include "fit/intervals.hpp"

namespace cityties {
namespace {

/// Returns the run of budgets around this one over which all the cities' ties change by the same
/// factor.
Range plateau_around(const BootstrapJob& data, std::size_t budget) {
  const auto is_alike = [&](std::size_t other) {
    for (std::size_t row = 0; row < data.x.size(); row += data.budgets) {
      if (std::abs(data.x[row + other] - data.x[row + budget]) > 1e-9) {
        return false;
      }
    }
    return true;
  };
  Range plateau{static_cast<std::uint32_t>(budget), static_cast<std::uint32_t>(budget + 1)};
  while (plateau.begin > 0 && is_alike(plateau.begin - 1)) {
    --plateau.begin;
  }
  while (plateau.end < data.budgets && is_alike(plateau.end)) {
    ++plateau.end;
  }
  return plateau;
}

struct Edges {
  Range shortest;
  Range longest;

  /// Names the edge or edges that something is on, for a message. It is empty if that is neither.
  [[nodiscard]] std::string name(bool on_shortest, bool on_longest,
                                 const std::string& conjunction = "and") const {
    const std::string start = shortest.size() > 1 ? "on the plateau of the shortest budgets"
                                                  : "at the shortest budget tried";
    const std::string end = longest.size() > 1
                                ? "on the plateau where every city's ties have stopped growing"
                                : "at the longest budget tried";
    if (on_shortest && on_longest) {
      return fmt::format("{} {} {}", start, conjunction, end);
    }
    return on_shortest ? start : (on_longest ? end : "");
  }
};

std::string doubt_from_estimate(const Edges& edges, Range plateau, const BudgetFit& fit) {
  if (edges.shortest.contains(fit.best)) {
    return "the best fit is " + edges.name(true, false);
  }
  if (edges.longest.contains(fit.best)) {
    return "the best fit is " + edges.name(false, true);
  }
  if (plateau.size() > 1) {
    return fmt::format("the best fit is on a plateau from {} to {}",
                       format_duration(fit.budgets[plateau.begin]),
                       format_duration(fit.budgets[plateau.end - 1]));
  }
  return "";
}

std::string doubt_from_resamples(const Edges& edges, const BudgetFit& fit) {
  const auto chose = [&](Range budgets) {
    return std::accumulate(fit.chosen.begin() + budgets.begin, fit.chosen.begin() + budgets.end,
                           0.0);
  };
  const double early = chose(edges.shortest);
  const double late = chose(edges.longest);
  const double all = chose({edges.shortest.begin, edges.longest.end});
  if (all == 0 || (early + late) / all < tail_share) {
    return "";
  }
  return fmt::format("{:.0f}% of the resamples fit best {}", 100 * (early + late) / all,
                     edges.name(early > 0, late > 0, "or"));
}

std::string doubt_from_likelihood(const Edges& edges, bool unit_slope, const BudgetFit& fit) {
  if (!fit.fisher_interval) {
    return "the likelihood has no clear peak";
  }
  const std::string reached =
      edges.name(fit.fisher_interval->low <= to_minutes(fit.budgets[edges.shortest.end - 1]),
                 fit.fisher_interval->high >= to_minutes(fit.budgets[edges.longest.begin]));
  if (!reached.empty()) {
    return "the Fisher interval ends " + reached;
  }
  // The Fisher interval describes only one peak, and the likelihood may rise again beyond it, so
  // the edges are tested directly. At 95%, a likelihood-ratio test rules out a budget where the
  // log-likelihood has fallen by 1.96^2 / 2.
  const auto is_plausible = [&](Range edge) {
    return likelihood_fall(unit_slope, fit, edge.begin) < normal_quantile * normal_quantile / 2;
  };
  const std::string rival = edges.name(is_plausible(edges.shortest), is_plausible(edges.longest));
  return rival.empty() ? "" : "the fit is about as good " + rival;
}

}  // namespace

std::string why_not_identified(const Candidates& candidates, bool unit_slope,
                               const BudgetFit& fit) {
  const BootstrapJob& data = candidates.centred();
  const Edges edges{plateau_around(data, 0), plateau_around(data, data.budgets - 1)};
  std::string doubt = doubt_from_estimate(edges, plateau_around(data, fit.best), fit);
  if (doubt.empty()) {
    doubt = doubt_from_resamples(edges, fit);
  }
  if (doubt.empty() && !is_exact(fit)) {
    doubt = doubt_from_likelihood(edges, unit_slope, fit);
  }
  return doubt;
}

}  // namespace cityties
