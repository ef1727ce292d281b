#include "cityties/analysis/ties.hpp"

#include <utility>

#include "analysis/study_steps.hpp"
#include "core/refuse.hpp"

namespace cityties::analysis {
namespace {

void require_budget(const TiesRequest& request) {
  if (request.budgets.empty() && request.curve.empty()) {
    refuse("No budget was given. Add `budget`, such as `budget=30min,1h`, or `curve`.");
  }
}

Outcome estimate_from_sample(const Context& context, const City& city, CityState sample,
                             const Study& study, double people, Estimator estimator) {
  if (city.residents() || !study.options.cities.empty()) {
    refuse(
        "`sample_of` takes the zones as people of one city, so it goes with neither `residents` "
        "nor `city_column`.");
  }
  const TravelTimes& times = sample.counted.times;
  sample.population.assign(times.zones(), people / static_cast<double>(times.zones()));
  return outcome_of(city, study.zones.file.title(), sample,
                    estimate_ties(context, times, people, estimator, study.options));
}

}  // namespace

Study ties(const Context& context, const City& city, const TiesRequest& request) {
  require_budget(request);
  const std::optional<City> with_more = with_columns(context, city, request.options);
  const City& studied = with_more ? *with_more : city;
  const Duration longest = longest_of(request.budgets, request.curve);
  const CityState base = studied.base(context, longest);
  Study study = start_study(studied, request.options, request.budgets, request.curve);
  if (request.curve.empty() && request.options.illustrated) {
    study.options.curve = curve_up_to(longest, 30);
  }

  if (request.sample_of) {
    study.base =
        estimate_from_sample(context, studied, base, study, *request.sample_of, request.estimator);
  } else {
    study.base =
        outcome_of(studied, study.zones.file.title(), base,
                   count_ties(context, base.counted.times, base.counted.population, study.options));
  }
  if (!study.base.ties.checkpoint.empty()) {
    study.checkpoints = {study.base.ties.checkpoint};
  }
  if (!request.budgets.empty()) {
    choose_zone(study.base.ties.budgets[0].reachable, study);
  }
  add_access(context, studied, base, study, request.options, study.base);
  return study;
}

Study ties(const Context& context, CityRequest city, const TiesRequest& request) {
  require_budget(request);
  TiesRequest rest = request;
  move_columns(rest.options, city);
  const CityUse use{.needs_population = !request.sample_of, .may_gain_lines = false};
  return ties(context, City(context, std::move(city), use), rest);
}

}  // namespace cityties::analysis
