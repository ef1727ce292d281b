#include "cityties/fit.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "fit/identification.hpp"
#include "fit/intervals.hpp"
#include "fit/regression.hpp"

namespace cityties {
namespace {

/// Returns the reason why a value has no logarithm, or an empty string if it has one.
std::string fault_in(std::string_view name, double value) {
  if (std::isnan(value)) {
    return fmt::format("its {} is blank", name);
  }
  return value > 0 && std::isfinite(value)
             ? ""
             : fmt::format("its {} is {}, which has no logarithm", name, value);
}

std::string why_unusable(const FitCity& city) {
  for (const std::string& fault :
       {fault_in("indicator", city.indicator), fault_in("divisor", city.per),
        fault_in("prevalence", city.prevalence.value_or(1)),
        fault_in("largest count of ties", city.ties.back())}) {
    if (!fault.empty()) {
      return fault;
    }
  }
  if (!(city.population > 1 && std::isfinite(city.population))) {
    return fmt::format("its population is {}", city.population);
  }
  return city.prevalence >= city.population ? "its prevalence is not below its population" : "";
}

/// Returns the share of ties that join somebody with the condition and somebody without (equation
/// S35).
double mixed_share(const FitCity& city) {
  const double people = city.population;
  return city.prevalence
             ? 2 * *city.prevalence * (people - *city.prevalence) / (people * (people - 1))
             : 1;
}

std::vector<FitCity> usable_cities(const std::vector<FitCity>& cities, std::size_t budgets,
                                   BudgetFit& fit) {
  std::vector<FitCity> usable;
  for (const FitCity& city : cities) {
    if (city.ties.size() != budgets) {
      refuse("'{}' has ties at {} budgets, where the fit has {}.", city.name, city.ties.size(),
             budgets);
    }
    if (std::string reason = why_unusable(city); !reason.empty()) {
      fit.dropped.push_back({city.name, std::move(reason)});
    } else {
      usable.push_back(city);
      fit.cities.push_back(city.name);
      fit.y.push_back(std::log(city.indicator / city.per));
    }
  }
  if (usable.size() < min_fitted_cities || usable.size() > max_fitted_cities) {
    const std::string example =
        fit.dropped.empty() ? ""
                            : fmt::format(" {} were dropped, '{}' because {}.", fit.dropped.size(),
                                          fit.dropped[0].name, fit.dropped[0].reason);
    refuse("{} cities can be used, but a fit needs {} to {}.{}", usable.size(), min_fitted_cities,
           max_fitted_cities, example);
  }
  return usable;
}

/// Returns the logarithms of the ties, indexed [city][budget], at the budgets where every city has
/// some.
std::vector<double> log_ties(const std::vector<FitCity>& cities,
                             const std::vector<Duration>& budgets, BudgetFit& fit) {
  std::vector<std::size_t> kept;
  for (std::size_t budget = 0; budget < budgets.size(); ++budget) {
    if (std::ranges::all_of(cities, [&](const FitCity& city) {
          return city.ties[budget] > 0 && std::isfinite(city.ties[budget]);
        })) {
      kept.push_back(budget);
      fit.budgets.push_back(budgets[budget]);
    }
  }
  std::vector<double> x;
  for (const FitCity& city : cities) {
    for (const std::size_t budget : kept) {
      x.push_back(std::log(city.ties[budget] * mixed_share(city) / city.per));
    }
  }
  return x;
}

void add_baselines(const std::vector<FitCity>& cities, bool unit_slope, BudgetFit& fit) {
  const auto add = [&](const char* name, const std::function<double(const FitCity&)>& measure) {
    std::vector<double> x;
    for (const FitCity& city : cities) {
      x.push_back(std::log(measure(city) / city.per));
    }
    fit.baselines.push_back({name, Candidates(x, fit.y, unit_slope).regression(0)});
  };
  add("population", [](const FitCity& city) { return city.population; });
  add("n_log_n", [](const FitCity& city) { return city.population * std::log(city.population); });
  if (std::ranges::all_of(cities,
                          [](const FitCity& city) { return city.prevalence.has_value(); })) {
    add("prevalence", [](const FitCity& city) { return city.prevalence.value_or(0); });
  }
}

}  // namespace

BudgetFit fit_budget(const Context& context, const std::vector<Duration>& budgets,
                     const std::vector<FitCity>& cities, const FitOptions& options) {
  if (budgets.empty() ||
      std::ranges::adjacent_find(budgets, std::greater_equal{}) != budgets.end()) {
    refuse("A fit needs budgets that rise.");
  }
  if (options.resamples > max_resamples) {
    refuse("{} resamples are past the limit of {}.", options.resamples, max_resamples);
  }
  BudgetFit fit;
  const std::vector<FitCity> usable = usable_cities(cities, budgets.size(), fit);
  const Candidates candidates(log_ties(usable, budgets, fit), fit.y, options.unit_slope);
  if (fit.budgets.size() < budgets.size()) {
    note(context, fmt::format("{} budgets at which some city has no ties are left out.",
                              budgets.size() - fit.budgets.size()));
  }
  fit.profile = candidates.profile(std::vector<double>(usable.size(), 1));
  if (fit.profile.empty()) {
    refuse("The indicator is the same in every city, so there is nothing to explain.");
  }
  fit.best = best_of(fit.profile);
  fit.regression = candidates.regression(fit.best);
  add_baselines(usable, options.unit_slope, fit);
  add_bootstrap(context, candidates, options, fit);
  add_fisher_interval(options.unit_slope, fit);
  fit.why_not_identified = why_not_identified(candidates, options.unit_slope, fit);
  return fit;
}

}  // namespace cityties
