// Maximise the sum of y_user, where y_user <= the sum of x_place over the user's places, the x are
// 0 or 1 and add up to at most K, and 0 <= y <= 1. Users with the same places share a y.

#include <interfaces/highs_c_api.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <stdexcept>

#include "core/plugin.hpp"
#include "locate/exact_cover.hpp"

namespace cityties {
namespace {

/// The best sites and bound so far.
struct Progress {
  const std::function<void(const ExactCover&)>& report;
  std::size_t places;
  ExactCover best;
};

/// Returns the sites that a solution chooses. The places' variables are the first columns of the
/// model.
std::vector<std::uint32_t> sites_in(const double* solution, std::size_t places) {
  std::vector<std::uint32_t> sites;
  for (std::uint32_t place = 0; place < places; ++place) {
    if (solution[place] > 0.5) {
      sites.push_back(place);
    }
  }
  return sites;
}

void on_progress(int kind, const char* /*message*/, const HighsCallbackDataOut* out,
                 HighsCallbackDataIn* /*in*/, void* data) {
  auto& [report, places, best] = *static_cast<Progress*>(data);
  if (kind == kHighsCallbackMipImprovingSolution) {
    best.sites = sites_in(out->mip_solution, places);
    report(best);
  } else if (out->mip_dual_bound < best.bound) {
    best.bound = out->mip_dual_bound;
    report(best);
  }
}

void check(HighsInt status) {
  if (status == kHighsStatusError) {
    throw std::runtime_error("HiGHS failed.");
  }
}

/// Gives HiGHS the model, and returns the value of every column when the `start` sites are chosen.
std::vector<double> pass_model(void* highs, const Visitors& visitors,
                               std::span<const std::uint32_t> start) {
  std::map<std::vector<std::uint32_t>, double> users_with;
  for (const std::vector<std::uint32_t>& places : visitors.places_of_user) {
    ++users_with[places];
  }
  const auto places = static_cast<HighsInt>(visitors.of_place.size());
  std::vector<double> solution(places);
  for (const std::uint32_t site : start) {
    solution[site] = 1;
  }
  std::vector<double> costs(places);
  std::vector<HighsInt> row_starts{0};
  std::vector<HighsInt> columns;
  for (HighsInt place = 0; place < places; ++place) {
    columns.push_back(place);
  }
  std::vector<double> values(places, 1);
  std::vector<double> row_limits{static_cast<double>(start.size())};
  for (const auto& [visited, users] : users_with) {
    row_starts.push_back(static_cast<HighsInt>(columns.size()));
    columns.insert(columns.end(), visited.begin(), visited.end());
    values.resize(columns.size(), -1);
    columns.push_back(static_cast<HighsInt>(costs.size()));
    values.push_back(1);
    row_limits.push_back(0);
    costs.push_back(users);
    solution.push_back(
        std::ranges::any_of(visited, [&](std::size_t place) { return solution[place] > 0; }) ? 1
                                                                                             : 0);
  }
  std::vector<HighsInt> kinds(places, kHighsVarTypeInteger);
  kinds.resize(costs.size(), kHighsVarTypeContinuous);
  check(Highs_passMip(highs, costs.size(), row_limits.size(), values.size(),
                      kHighsMatrixFormatRowwise, kHighsObjSenseMaximize, 0, costs.data(),
                      std::vector(costs.size(), 0.0).data(), std::vector(costs.size(), 1.0).data(),
                      std::vector(row_limits.size(), -HUGE_VAL).data(), row_limits.data(),
                      row_starts.data(), columns.data(), values.data(), kinds.data()));
  return solution;
}

class HighsSolver final : public CoverSolver {
 public:
  void solve(const Visitors& visitors, std::span<const std::uint32_t> start,
             const std::function<void(const ExactCover&)>& report) const override {
    const std::unique_ptr<void, void (*)(void*)> owner(Highs_create(), Highs_destroy);
    void* highs = owner.get();
    check(Highs_setBoolOptionValue(highs, "output_flag", 0));
    // Users are whole, so a gap under 1 proves the optimum.
    check(Highs_setDoubleOptionValue(highs, "mip_rel_gap", 0));
    check(Highs_setDoubleOptionValue(highs, "mip_abs_gap", 0.99));
    std::vector<double> solution = pass_model(highs, visitors, start);
    check(Highs_setSolution(highs, solution.data(), nullptr, nullptr, nullptr));
    Progress progress{report, visitors.of_place.size(), {.sites = {start.begin(), start.end()}}};
    check(Highs_setCallback(highs, on_progress, &progress));
    check(Highs_startCallback(highs, kHighsCallbackMipImprovingSolution));
    check(Highs_startCallback(highs, kHighsCallbackMipInterrupt));
    check(Highs_run(highs));

    check(Highs_getSolution(highs, solution.data(), nullptr, nullptr, nullptr));
    ExactCover best{.sites = sites_in(solution.data(), progress.places)};
    check(Highs_getDoubleInfoValue(highs, "mip_dual_bound", &best.bound));
    report(best);
  }
};

}  // namespace
}  // namespace cityties

CITYTIES_PLUGIN(cityties::CoverSolver, cityties::HighsSolver)
