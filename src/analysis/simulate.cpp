#include "cityties/analysis/simulate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cityties/speed_model.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"

namespace cityties::analysis {
namespace {

void require_budget(const SimulationOptions& options) {
  if (options.budgets.empty()) {
    refuse("Give `budget`, such as `budget=1h`, for each independent attribute.");
  }
}

/// Rounding the running sum keeps the total, however many zones hold under half a person.
void round_to_whole_people(const Context& context, std::vector<double>& population) {
  double exact = 0;
  double rounded = 0;
  bool any_changed = false;
  for (double& people : population) {
    exact += people;
    const double whole = std::round(exact) - rounded;
    any_changed = any_changed || whole != people;
    people = whole;
    rounded += whole;
  }
  if (any_changed) {
    note(context, "Populations are rounded to whole people, for the exact count too.");
  }
}

}  // namespace

double SimulationStudy::people() const {
  return std::reduce(population.begin(), population.end());
}

SimulationStudy simulate(const Context& context, const City& city,
                         const SimulationOptions& options) {
  require_budget(options);
  if (city.has_buffer()) {
    refuse("In a simulation everybody seeks ties, so it takes no `buffer`.");
  }
  if (!city.zones().cities.names.empty()) {
    refuse("A simulation is of one city. Open it without `city_column`.");
  }
  const Case base = city.base(context, std::ranges::max(options.budgets)).counted;
  const std::vector<std::string>& ids = city.zones().ids;
  const std::optional<Residents>& residents = city.residents();
  SimulationStudy study{.population = base.population,
                        .places = city.places(),
                        .zone_ids = residents ? pick(ids, residents->zones) : ids,
                        .id_source = city.zones().id_source,
                        .options = options};
  round_to_whole_people(context, study.population);
  study.simulation = cityties::simulate(context, base.times, study.population, options);
  return study;
}

SimulationStudy simulate(const Context& context, CityRequest city,
                         const SimulationOptions& options) {
  require_budget(options);
  return simulate(context,
                  City(context, std::move(city), {.draws_maps = false, .may_gain_lines = false}),
                  options);
}

SimulationStudy simulate(const Context& context, const SurrogateRequest& city,
                         const SimulationOptions& options) {
  require_budget(options);
  if (city.speeds.empty()) {
    refuse(
        "A surrogate city takes its times from `speed` alone. Add that, or give `zones` for a real "
        "city.");
  }
  SimulationStudy study{.places = draw_city(context, city.layout, city.people, options.seed),
                        .options = options};
  study.population.assign(city.people, 1);
  note(context, fmt::format("Drew a city of {} people with seed {}.", city.people, options.seed));
  study.simulation = cityties::simulate(context, speed_model(study.places, city.speeds),
                                        study.population, options);
  return study;
}

Sampling pooled_ties(const Validation& validation) {
  Sampling all;
  for (const ValidatedCity& city : validation.cities) {
    all.expected += city.ties.expected;
    all.totals.resize(city.ties.totals.size());
    std::ranges::transform(city.ties.totals, all.totals, all.totals.begin(), std::plus{});
  }
  return all;
}

}  // namespace cityties::analysis
