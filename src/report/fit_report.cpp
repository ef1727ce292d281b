// The paper's figures 2b to 2g and S8, for each indicator.

#include "report/fit_report.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "report/format.hpp"

namespace cityties::report {
namespace {

std::string per(const std::string& name, const FitFileOptions& columns) {
  return columns.per_column.empty() ? name : fmt::format("{} per {}", name, columns.per_column);
}

std::string ties_name(const FitFileOptions& columns) {
  return per(columns.prevalence_column.empty() ? "Ties" : "Mixed ties", columns);
}

std::string baseline_name(const Baseline& baseline, const FitFileOptions& columns) {
  if (baseline.name == "prevalence") {
    return per(columns.prevalence_column, columns);
  }
  return per(baseline.name == "population" ? "Population" : "N ln N", columns);
}

std::string in_minutes(const std::optional<Interval>& interval) {
  return interval ? fmt::format("{:.0f}–{:.0f} min", interval->low, interval->high) : "none";
}

std::vector<double> exponentials(std::vector<double> values) {
  std::ranges::transform(values, values.begin(), [](double value) { return std::exp(value); });
  return values;
}

Chart scatter(const std::string& title, const std::string& x_title, const std::string& y_title,
              const Regression& regression, const BudgetFit& fit) {
  const auto [low, high] = std::ranges::minmax(regression.x);
  const auto at = [&](double x) { return regression.intercept + regression.slope * x; };
  const std::string name = fmt::format("Slope {:.2f} ± {:.2f}, R² {:.3f}", regression.slope,
                                       2 * regression.slope_error, regression.r2);
  return {.title = title,
          .x_title = x_title,
          .y_title = y_title,
          .series = {{.style = Style::points,
                      .x = exponentials(regression.x),
                      .y = exponentials(fit.y),
                      .labels = fit.cities},
                     {.name = name,
                      .x = exponentials({low, high}),
                      .y = exponentials({at(low), at(high)}),
                      .colour = 1}},
          .logarithmic = true};
}

/// Each resample's profile is shifted to meet the whole sample's at the estimate.
Chart resampled_profiles(const BudgetFit& fit, const Series& whole) {
  Chart chart{"R² in resamples of the cities", "Travel-time budget (minutes)",
              "R², shifted to meet at the estimate"};
  Series profiles{.style = Style::faint, .colour = -1};
  Series peaks{.name = "Their peaks", .style = Style::points, .colour = 1};
  for (const std::vector<double>& profile : fit.resampled_profiles) {
    const double shift = fit.profile[fit.best] - profile[fit.best];
    for (std::size_t i = 0; i <= profile.size(); ++i) {
      profiles.x.push_back(i < profile.size() ? whole.x[i] : NAN);
      profiles.y.push_back(i < profile.size() ? profile[i] + shift : NAN);
    }
    const auto peak = std::ranges::max_element(profile);
    peaks.x.push_back(whole.x[peak - profile.begin()]);
    peaks.y.push_back(*peak + shift);
  }
  chart.series = {profiles, peaks, whole};
  chart.series.back().name = "All the cities";
  for (const auto& [interval, name] :
       {std::pair(fit.bootstrap_interval, "bootstrap"), {fit.fisher_interval, "Fisher"}}) {
    if (interval) {
      chart.rules.insert(chart.rules.end(), {{interval->low, name}, {interval->high, name}});
    }
  }
  std::erase_if(chart.rules, [&](const Rule& rule) {
    return rule.x < whole.x.front() || rule.x > whole.x.back();
  });
  return chart;
}

void add_figures(Page& page, const BudgetFit& fit, const std::string& indicator,
                 const FitFileOptions& columns) {
  Series profile{.y = fit.profile};
  std::ranges::transform(fit.budgets, std::back_inserter(profile.x), to_minutes);
  const Series estimate{.style = Style::points,
                        .x = {profile.x[fit.best]},
                        .y = {profile.y[fit.best]},
                        .labels = {"Estimate"},
                        .colour = 1};
  const std::string y_title = per(indicator, columns);
  page.charts(std::array{
      scatter("Against population", baseline_name(fit.baselines[0], columns), y_title,
              fit.baselines[0].regression, fit),
      scatter("Against ties within " + in_words(fit.budgets[fit.best]), ties_name(columns), y_title,
              fit.regression, fit),
      Chart{
          "How well each budget fits", "Travel-time budget (minutes)", "R²", {profile, estimate}}});
  page.caption("Slopes are given with two standard errors.");
  if (!fit.resampled_profiles.empty()) {
    const Series chosen{
        .style = Style::bars, .x = profile.x, .y = {fit.chosen.begin(), fit.chosen.end()}};
    page.charts(
        std::array{resampled_profiles(fit, profile), Chart{"The budgets that resamples choose",
                                                           "Travel-time budget (minutes)",
                                                           "Resamples",
                                                           {chosen}}});
    page.caption(
        fmt::format("The first {} resamples are drawn. Dotted lines bound the 95% intervals. {} "
                    "resamples were degenerate and left out.",
                    fit.resampled_profiles.size(), fit.degenerate_resamples));
  }
}

void add_dropped(Page& page, const BudgetFit& fit) {
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const DroppedCity& city : fit.dropped) {
    by_reason[city.reason].push_back(city.name);
  }
  std::vector<std::string> items;
  for (const auto& [reason, names] : by_reason) {
    constexpr std::size_t most = 10;
    items.push_back(
        fmt::format("Left out because {}: {}{}.", reason,
                    fmt::join(std::span(names).first(std::min(most, names.size())), "; "),
                    names.size() > most
                        ? fmt::format("; and {} more, listed in dropped.csv", names.size() - most)
                        : ""));
  }
  page.list(items);
}

/// Errors within 2% of each other are a draw.
std::string_view against(const Regression& ties, const Regression& rival) {
  const double ratio = ties.held_out_rmse / rival.held_out_rmse;
  if (ratio < 0.98) {
    return "better than";
  }
  return ratio > 1.02 ? "worse than" : "about as well as";
}

}  // namespace

std::string fit_verdict(const BudgetFit& fit) {
  const auto [lowest, highest] = std::ranges::minmax(fit.profile);
  const std::string range = fmt::format("R² moves by {:.4f} across all budgets.", highest - lowest);
  if (!fit.why_not_identified.empty()) {
    return fmt::format("The budget is not identified: {}. {}", fit.why_not_identified, range);
  }
  return fit.bootstrap_interval ? fmt::format("The 95% bootstrap interval is {}. {}",
                                              in_minutes(fit.bootstrap_interval), range)
                                : range;
}

std::vector<Row> model_rows(const BudgetFit& fit, const FitFileOptions& columns) {
  std::vector<Row> rows{{"Explained by", "Slope", "R2", "Held-out R2", "Held-out error"}};
  const auto add = [&](const std::string& name, const Regression& regression) {
    rows.push_back({name, grouped(regression.slope, 4), grouped(regression.r2, 4),
                    grouped(regression.held_out_r2, 4), grouped(regression.held_out_rmse, 4)});
  };
  add(ties_name(columns), fit.regression);
  for (const Baseline& baseline : fit.baselines) {
    add(baseline_name(baseline, columns), baseline.regression);
  }
  return rows;
}

Page fit_report(std::span<const BudgetFit> fits, const FitFileOptions& columns) {
  Page page("Which travel-time budget explains the cities",
            fmt::format("{}", fmt::join(columns.indicator_columns, ", ")));
  for (std::size_t index = 0; index < fits.size(); ++index) {
    const BudgetFit& fit = fits[index];
    const std::string& indicator = columns.indicator_columns[index];
    const Baseline& rival = *std::ranges::max_element(
        fit.baselines, {}, [](const Baseline& one) { return one.regression.held_out_r2; });
    if (fits.size() > 1) {
      page.heading(indicator);
    }
    page.lead(
        fmt::format("Across {} cities, {} fits best with a budget of {}. {} On held-out cities the "
                    "ties predict {} the best baseline, {}.",
                    fit.cities.size(), per(indicator, columns), in_words(fit.budgets[fit.best]),
                    fit_verdict(fit), against(fit.regression, rival.regression),
                    baseline_name(rival, columns)));
    page.tiles(
        std::array<Tile, 4>{{{format_duration(fit.budgets[fit.best]),
                              fit.why_not_identified.empty() ? "budget of highest likelihood"
                                                             : "best budget, not identified"},
                             {in_minutes(fit.bootstrap_interval), "95% bootstrap interval"},
                             {in_minutes(fit.fisher_interval), "95% Fisher interval"},
                             {grouped(fit.regression.r2, 3), "R² at that budget"}}});
    add_figures(page, fit, indicator, columns);
    const std::vector<Row> rows = model_rows(fit, columns);
    page.table(rows[0], std::span(rows).subspan(1));
    add_dropped(page, fit);
  }
  page.heading("Method");
  page.paragraph(
      "At each budget, the logarithm of the indicator is regressed on that of the cities’ expected "
      "ties, as in “Great cities look small”. The estimate is the budget with the highest R². The "
      "bootstrap draws cities with replacement and chooses again; the Fisher interval comes from "
      "the curvature of a parabola fitted to the log-likelihood, and is cut to the budgets tried. "
      "The budget is not identified unless both intervals stay clear of the shortest and longest "
      "of those. Held-out figures predict each city from all the others, choosing the budget anew, "
      "and their error is the root mean square in natural logarithms.");
  return page;
}

}  // namespace cityties::report
