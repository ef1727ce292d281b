#include <array>

#include "cli/commands.hpp"
#include "cli/study.hpp"
#include "core/refuse.hpp"
#include "report/format.hpp"

namespace cityties::cli {
namespace {

DataTable totals_at(const std::vector<Duration>& budgets, const std::vector<double>& totals,
                    double population) {
  std::vector<double> minutes;
  std::vector<double> per_person;
  for (std::size_t i = 0; i < budgets.size(); ++i) {
    minutes.push_back(to_minutes(budgets[i]));
    per_person.push_back(totals[i] / population);
  }
  DataTable sheet;
  sheet.add("budget_min", minutes);
  sheet.add("total_ties", totals);
  sheet.add("ties_per_person", per_person);
  return sheet;
}

void finish(Run& run, const report::Study& study) {
  const Ties& ties = study.base.ties;
  std::vector<double> totals;
  std::ranges::transform(ties.budgets, std::back_inserter(totals), &BudgetTies::total);
  const DataTable budgets = totals_at(study.options.budgets, totals, ties.population);
  const DataTable curve = study.curve_was_asked
                              ? totals_at(study.options.curve, ties.curve(), ties.population)
                              : DataTable{};

  Json summary = study_summary(study);
  summary["budgets"] = to_json(budgets);
  summary["curve"] = to_json(curve);
  for (std::size_t city = 0; city < study.zones.cities.names.size(); ++city) {
    summary["cities"].push_back({{"name", study.zones.cities.names[city]},
                                 {"population", ties.cities[city].population},
                                 {"total_ties", ties.cities[city].totals}});
  }
  const DataTable& shown = totals.empty() ? curve : budgets;
  std::vector<report::Row> rows{{"budget", "total ties", "per person"}};
  for (std::size_t row = 0; row < shown.rows(); ++row) {
    rows.push_back({fmt::format("{:.8g} min", shown.numbers("budget_min")[row]),
                    report::grouped(shown.numbers("total_ties")[row], 2),
                    report::grouped(shown.numbers("ties_per_person")[row], 4)});
  }
  const std::array<std::string, 6> by_group{
      "group",     "budget_min",          "population",
      "reachable", "outgoing_per_person", "incoming_per_person"};
  run.finish(summary, study_heading(study) + aligned(rows) + group_table(study, by_group));
}

}  // namespace

void run_command(const CommonArguments& common, TiesArguments arguments) {
  TieOptions options = arguments.options;
  if (options.budgets.empty() && options.curve.empty()) {
    refuse("No budget was given. Add `budget`, such as `budget=30min,1h`, or `curve`.");
  }
  arguments.city.zone_options.needs_population = !arguments.sample_of;
  Run run(common, "ties", arguments.inputs());
  const City city = open_city(run, arguments, longest_budget(options));
  const auto shared = std::make_shared<report::Study>(
      report::Study{.zones = city.zones(), .curve_was_asked = !options.curve.empty()});
  report::Study& study = *shared;
  if (options.curve.empty() && (!common.output.empty() || common.capture != nullptr)) {
    options.curve = curve_up_to(longest_budget(options), 30);
  }
  study.options = city.complete(options);
  study.chosen_zones = asked_zones(arguments, study.zones);

  const Case base = city.base();
  report::Outcome& outcome = study.base;
  outcome.name = study.zones.file.title();
  outcome.lines = city.lines();
  outcome.station_walks = city.station_walks();
  if (const std::optional<double> people = arguments.sample_of) {
    outcome.ties =
        estimate_ties(run.context(), base.times, *people, arguments.estimator, study.options);
    outcome.population.assign(base.times.zones(),
                              *people / static_cast<double>(base.times.zones()));
  } else {
    outcome.ties =
        by_zone(city, count_ties(run.context(), base.times, base.population, study.options));
    outcome.population = study.zones.population;
  }
  run.remove_when_done(outcome.ties.checkpoint);
  if (!options.budgets.empty()) {
    choose_zone(outcome.ties.budgets[0].reachable, study);
  }
  add_access(run, city, base.times, study.zones.opportunities, study, outcome);
  offer_study(run, shared);
  finish(run, study);
}

}  // namespace cityties::cli
