#include "ties/plan.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/refuse.hpp"

namespace cityties {
namespace {

void add_limits(const TimeScale& scale, std::span<const Duration> budgets,
                std::vector<double>& limits) {
  for (const Duration budget : budgets) {
    if (budget < Duration::zero() || budget > max_duration) {
      refuse("A budget of {} is not between 0 and {}.", format_duration(budget),
             format_duration(max_duration));
    }
    limits.push_back(scale.limit_for(budget));
  }
  std::ranges::sort(limits);
  limits.erase(std::ranges::unique(limits).begin(), limits.end());
}

/// Converts people to fixed point. It rounds to the nearest, but never turns an inhabited zone into
/// an empty one.
std::vector<FixedPeople> to_fixed_people(const std::vector<double>& people,
                                         double people_per_unit) {
  std::vector<FixedPeople> fixed_people(people.size());
  std::ranges::transform(people, fixed_people.begin(), [&](double count) {
    return std::max<FixedPeople>(round_to_fixed(count / people_per_unit), count > 0 ? 1 : 0);
  });
  return fixed_people;
}

Ranking choose_ranking(const Plan& plan, Ranking asked) {
  const RankingJob& job = plan.job;
  if (asked == Ranking::sorting || !is_ticks(job.type) || job.limits.back() >= max_bins) {
    return Ranking::sorting;
  }
  // Counting pays for every bin that gets a value, and sorting for every destination. A bin costs
  // about an eighth of a destination.
  const double valued_bins = job.bands.empty() ? 0 : job.bands.back();
  const double destinations = plan.pairs() / job.zones();
  const bool counting_pays = valued_bins <= 8 * destinations + 1024;
  return asked == Ranking::counting || counting_pays ? Ranking::counting : Ranking::sorting;
}

}  // namespace

double fixed_point_scale(double total) {
  return std::ldexp(1.0, 61 - std::ilogb(std::max(total, 0x1p-500)));
}

Plan make_plan(const TimeScale& scale, const PopulationRoles& roles, PlanRequest request) {
  Plan plan{.job = {}, .scale = scale};
  RankingJob& job = plan.job;
  job.type = scale.type;
  job.value = request.value;
  job.city_starts = std::move(request.city_starts);
  if (job.city_starts.empty()) {
    job.city_starts = {0, static_cast<std::uint32_t>(roles.met.size())};
  }
  add_limits(scale, request.valued, job.bands);
  job.limits = job.bands;
  add_limits(scale, request.reached, job.limits);
  job.ranking = choose_ranking(plan, request.ranking);

  // Whole people are counted as they are, which lets a GPU use its faster 32-bit atomics.
  if (!std::ranges::all_of(roles.met, [](double people) { return people == std::floor(people); })) {
    job.people_per_unit = 1 / fixed_point_scale(std::reduce(roles.met.begin(), roles.met.end()));
  }
  job.fixed_people = to_fixed_people(roles.met, job.people_per_unit);
  job.selves = to_fixed_people(roles.selves, job.people_per_unit);

  // No probability reaches 1, so nobody receives more ties than there are seekers.
  plan.units_per_tie = fixed_point_scale(std::reduce(roles.seekers.begin(), roles.seekers.end()));
  job.seekers = roles.seekers;
  for (double& seekers : job.seekers) {
    seekers *= plan.units_per_tie;
  }
  return plan;
}

std::size_t Plan::limit_of(Duration budget) const {
  return std::ranges::lower_bound(job.limits, scale.limit_for(budget)) - job.limits.begin();
}

std::size_t Plan::band_of(Duration budget) const {
  return std::ranges::lower_bound(job.bands, scale.limit_for(budget)) - job.bands.begin();
}

double Plan::pairs() const {
  double pairs = 0;
  for (std::size_t city = 1; city < job.city_starts.size(); ++city) {
    const double zones = job.city_starts[city] - job.city_starts[city - 1];
    pairs += zones * zones;
  }
  return pairs;
}

}  // namespace cityties
