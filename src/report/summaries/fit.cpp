#include <fmt/format.h>

#include <cmath>

#include "report/fit_report.hpp"
#include "report/summaries/parts.hpp"

namespace cityties::report {
namespace {

using analysis::FitStudy;

Json to_json(const Regression& regression) {
  return {{"slope", regression.slope},
          {"slope_error", regression.slope_error},
          {"constant", std::exp(regression.intercept)},
          {"r2", regression.r2},
          {"held_out_r2", regression.held_out_r2},
          {"held_out_rmse", regression.held_out_rmse}};
}

Json to_json(const std::optional<Interval>& interval) {
  return interval ? interval_json(*interval) : Json();
}

Json to_json(const BudgetFit& fit, const std::string& indicator) {
  Json json{{"indicator", indicator},
            {"cities", fit.cities.size()},
            {"budget_min", to_minutes(fit.budgets[fit.best])}};
  json.update(to_json(fit.regression));
  json["interval_min"] = to_json(fit.bootstrap_interval);
  json["fisher_interval_min"] = to_json(fit.fisher_interval);
  json["identified"] = fit.why_not_identified.empty();
  json["verdict"] = fit_verdict(fit);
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

}  // namespace

Report::Report(analysis::FitStudy study) {
  const auto contents = std::make_shared<Contents>("fit", fit_files());
  const FitStudy& kept = contents->keep(std::move(study));
  Json all = Json::array();
  std::string& text = contents->text;
  for (const BudgetFit& fit : kept.fits) {
    const std::string& indicator = kept.columns.indicator_columns[all.size()];
    all.push_back(to_json(fit, indicator));
    text += fmt::format("{}{}: best at {} over {} cities. {}\n\n{}", text.empty() ? "" : "\n",
                        indicator, format_duration(fit.budgets[fit.best]), fit.cities.size(),
                        fit_verdict(fit), aligned(model_rows(fit, kept.columns)));
  }
  contents->summary = {{"device", name_of(kept.fits[0].device)}};
  contents->summary.update(all[0]);
  contents->summary["fits"] = all;
  contents->page = [&kept](const Context&) { return fit_report(kept.fits, kept.columns); };
  contents_ = contents;
}

}  // namespace cityties::report
