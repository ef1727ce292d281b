#include <cmath>

#include "cli/commands.hpp"
#include "cli/run.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "report/fit_report.hpp"

namespace cityties::cli {
namespace {

Json to_json(const Regression& regression) {
  return {{"slope", regression.slope},
          {"slope_error", regression.slope_error},
          {"constant", std::exp(regression.intercept)},
          {"r2", regression.r2},
          {"held_out_r2", regression.held_out_r2},
          {"held_out_rmse", regression.held_out_rmse}};
}

Json to_json(const std::optional<Interval>& interval) {
  return interval ? Json{interval->low, interval->high} : Json();
}

Json to_json(const BudgetFit& fit, const std::string& indicator) {
  Json json{{"indicator", indicator},
            {"cities", fit.cities.size()},
            {"budget_min", to_minutes(fit.budgets[fit.best])}};
  json.update(to_json(fit.regression));
  json["interval_min"] = to_json(fit.bootstrap_interval);
  json["fisher_interval_min"] = to_json(fit.fisher_interval);
  json["identified"] = fit.why_not_identified.empty();
  json["verdict"] = report::fit_verdict(fit);
  json["degenerate_resamples"] = fit.degenerate_resamples;
  for (const Baseline& baseline : fit.baselines) {
    json["baselines"][baseline.name] = to_json(baseline.regression);
  }
  json["dropped"] = Json::array();
  for (const DroppedCity& city : fit.dropped) {
    json["dropped"].push_back({{"city", city.name}, {"reason", city.reason}});
  }
  return json;
}

DataTable profile_sheet(const BudgetFit& fit) {
  DataTable sheet{{{"budget_min"},
                   {"r2", {}, fit.profile},
                   {"resamples", {}, {fit.chosen.begin(), fit.chosen.end()}}}};
  std::ranges::transform(fit.budgets, std::back_inserter(sheet.columns[0].numbers), to_minutes);
  return sheet;
}

DataTable city_sheet(const BudgetFit& fit) {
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

DataTable dropped_sheet(const BudgetFit& fit) {
  DataTable sheet{{{"city"}, {"reason"}}};
  for (const DroppedCity& city : fit.dropped) {
    sheet.columns[0].texts.push_back(city.name);
    sheet.columns[1].texts.push_back(city.reason);
  }
  return sheet;
}

DataTable resample_sheet(const BudgetFit& fit) {
  DataTable sheet{{{"budget_min"}, {"slope"}, {"r2"}}};
  for (const Resample& resample : fit.resamples) {
    sheet.columns[0].numbers.push_back(resample.budget ? to_minutes(fit.budgets[*resample.budget])
                                                       : NAN);
    sheet.columns[1].numbers.push_back(resample.budget ? resample.slope : NAN);
    sheet.columns[2].numbers.push_back(resample.budget ? resample.r2 : NAN);
  }
  return sheet;
}

void write_fits(Run& run, const std::vector<BudgetFit>& fits, const FitArguments& arguments) {
  const auto write = [&](const std::string& name, DataTable (*make)(const BudgetFit&)) {
    DataTable all;
    for (std::size_t i = 0; i < fits.size(); ++i) {
      DataTable sheet = make(fits[i]);
      sheet.add("indicator", std::vector(sheet.rows(), arguments.columns.indicator_columns[i]));
      all.append(std::move(sheet));
    }
    run.write(name, all);
  };
  write("profile.csv", profile_sheet);
  write("residuals.csv", city_sheet);
  write("dropped.csv", dropped_sheet);
  if (arguments.options.keep_resamples) {
    write("replicates.csv", resample_sheet);
  }
  run.write(report::fit_report(fits, arguments.columns));
}

BudgetFit fit_indicator(const Context& context, const FitInput& input,
                        const FitArguments& arguments, std::size_t index) {
  const std::string& name = arguments.columns.indicator_columns[index];
  BudgetFit fit;
  try {
    fit = fit_budget(context, input.budgets, input.cities[index], arguments.options);
  } catch (const InputError& error) {
    refuse("{}, column '{}': {}", arguments.cities.string(), name, error.what());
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

}  // namespace

void run_command(const CommonArguments& common, FitArguments arguments) {
  Run run(common, "fit", arguments.inputs());
  if (!run.leads()) {
    return;
  }
  run.claim_folder(
      {"profile.csv", "residuals.csv", "dropped.csv", "replicates.csv", "report.html"});
  const FitInput input =
      read_fit_input(run.context(), arguments.curves, arguments.cities, arguments.columns);

  std::vector<BudgetFit> fits;
  Json all = Json::array();
  std::string text;
  for (const std::string& indicator : arguments.columns.indicator_columns) {
    const BudgetFit& fit =
        fits.emplace_back(fit_indicator(run.context(), input, arguments, all.size()));
    all.push_back(to_json(fit, indicator));
    text +=
        fmt::format("{}{}: best at {} over {} cities. {}\n\n{}", text.empty() ? "" : "\n",
                    indicator, format_duration(fit.budgets[fit.best]), fit.cities.size(),
                    report::fit_verdict(fit), aligned(report::model_rows(fit, arguments.columns)));
  }
  if (run.writes()) {
    write_fits(run, fits, arguments);
  }
  Json summary{{"device", name_of(fits[0].device)}};
  summary.update(all[0]);
  summary["fits"] = all;
  run.finish(summary, text);
}

}  // namespace cityties::cli
