#include "cityties/analysis/fit.hpp"

#include <algorithm>
#include <cmath>

#include "core/refuse.hpp"
#include "core/resources.hpp"

namespace cityties::analysis {
namespace {

BudgetFit fit_indicator(const Context& context, const FitInput& input, const FitRequest& request,
                        std::size_t index) {
  const std::string& name = request.columns.indicator_columns[index];
  BudgetFit fit;
  try {
    fit = fit_budget(context, input.budgets, input.cities[index], request.options);
  } catch (const InputError& error) {
    refuse("{}, column '{}': {}", request.cities.string(), name, error.what());
  }
  fit.dropped.insert(fit.dropped.end(), input.unmatched.begin(), input.unmatched.end());
  constexpr std::size_t most_named = 5;
  for (const DroppedCity& city :
       std::span(fit.dropped).first(std::min(most_named, fit.dropped.size()))) {
    note(context, fmt::format("{}: '{}' is left out, as {}.", name, city.name, city.reason));
  }
  if (fit.dropped.size() > most_named) {
    note(context,
         fmt::format("{}: {} cities are left out in all; the summary and dropped.csv list them.",
                     name, fit.dropped.size()));
  }
  if (fit.degenerate_resamples > 0) {
    warn(context,
         fmt::format("{}: {} resamples drew too few different cities to fit, and are left out.",
                     name, fit.degenerate_resamples));
  }
  return fit;
}

DataTable profile_table(const BudgetFit& fit) {
  DataTable table{{{"budget_min"},
                   {"r2", {}, fit.profile},
                   {"resamples", {}, {fit.chosen.begin(), fit.chosen.end()}}}};
  std::ranges::transform(fit.budgets, std::back_inserter(table.columns[0].numbers), to_minutes);
  return table;
}

DataTable city_table(const BudgetFit& fit) {
  const Regression& line = fit.regression;
  std::vector<double> residuals;
  for (std::size_t city = 0; city < fit.y.size(); ++city) {
    residuals.push_back(fit.y[city] - line.intercept - line.slope * line.x[city]);
  }
  return {{{"city", fit.cities},
           {"log_ties", {}, line.x},
           {"log_indicator", {}, fit.y},
           {"residual", {}, residuals}}};
}

DataTable dropped_table(const BudgetFit& fit) {
  DataTable table{{{"city"}, {"reason"}}};
  for (const DroppedCity& city : fit.dropped) {
    table.columns[0].texts.push_back(city.name);
    table.columns[1].texts.push_back(city.reason);
  }
  return table;
}

DataTable resample_table(const BudgetFit& fit) {
  DataTable table{{{"budget_min"}, {"slope"}, {"r2"}}};
  for (const Resample& resample : fit.resamples) {
    table.columns[0].numbers.push_back(resample.budget ? to_minutes(fit.budgets[*resample.budget])
                                                       : NAN);
    table.columns[1].numbers.push_back(resample.budget ? resample.slope : NAN);
    table.columns[2].numbers.push_back(resample.budget ? resample.r2 : NAN);
  }
  return table;
}

/// Stacks what `make` gives for each fit, with a column that names its indicator.
DataTable by_indicator(const FitStudy& study, DataTable (*make)(const BudgetFit&)) {
  DataTable all;
  for (std::size_t i = 0; i < study.fits.size(); ++i) {
    DataTable table = make(study.fits[i]);
    table.add("indicator", std::vector(table.rows(), study.columns.indicator_columns[i]));
    all.append(std::move(table));
  }
  if (all.columns[0].name == "city") {
    all.columns[0].sources = {study.city_source};
  }
  return all;
}

}  // namespace

FitStudy fit(const Context& context, const FitRequest& request) {
  if (request.curves.empty() || request.columns.indicator_columns.empty()) {
    refuse("A fit needs both `curves` and an `indicator`.");
  }
  const FitInput input = read_fit_input(context, request.curves, request.cities, request.columns);
  FitStudy study{.columns = request.columns, .city_source = input.city_source};
  for (std::size_t index = 0; index < input.cities.size(); ++index) {
    study.fits.push_back(fit_indicator(context, input, request, index));
  }
  return study;
}

Tables tables(const FitStudy& study) {
  Tables all{{"profile", [&] { return by_indicator(study, profile_table); }},
             {"residuals", [&] { return by_indicator(study, city_table); }},
             {"dropped", [&] { return by_indicator(study, dropped_table); }}};
  if (!study.fits.front().resamples.empty()) {
    all["replicates"] = [&] { return by_indicator(study, resample_table); };
  }
  return all;
}

}  // namespace cityties::analysis
