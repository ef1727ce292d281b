#include "cli/ties_command.hpp"

#include <algorithm>

#include "cli/city.hpp"
#include "cli/commands.hpp"
#include "core/refuse.hpp"
#include "io/tie_tables.hpp"

namespace cityties::cli {
namespace {

struct Total {
  Duration budget;
  double ties;
};

std::vector<Total> budget_totals(const Ties& ties) {
  std::vector<Total> totals;
  totals.reserve(ties.budgets.size());
  for (const BudgetTies& result : ties.budgets) {
    totals.push_back({.budget = result.budget, .ties = result.total});
  }
  return totals;
}

std::vector<Total> curve_totals(const TieOptions& options, const Ties& ties) {
  std::vector<Total> totals;
  for (std::size_t point = 0; point < options.curve.size(); ++point) {
    Total& total = totals.emplace_back(options.curve[point], 0);
    for (const CityTies& city : ties.cities) {
      total.ties += city.curve[point];
    }
  }
  return totals;
}

Json to_json(const std::vector<Total>& totals, double population) {
  Json list = Json::array();
  for (const Total& total : totals) {
    list.push_back({{"budget_min", to_minutes(total.budget)},
                    {"total_ties", total.ties},
                    {"ties_per_person", total.ties / population}});
  }
  return list;
}

std::string to_table(const std::vector<Total>& totals, double population) {
  std::string table = fmt::format("{:>12}{:>22}{:>14}\n", "budget", "total ties", "per person");
  for (const Total& total : totals) {
    table += fmt::format("{:>12}{:>22}{:>14.4f}\n", format_duration(total.budget),
                         grouped(total.ties, 2), total.ties / population);
  }
  return table;
}

}  // namespace

void claim_tie_outputs(Run& run) {
  run.claim_folder({"zones.csv", "curve.csv"});
}

void finish_ties(Run& run, const Zones& zones, const TieOptions& options, const Ties& ties) {
  if (io::OutputFolder* output = run.output()) {
    const std::vector<std::string> city_names = zones.cities.names.empty()
                                                    ? std::vector{zones.file.stem().stem().string()}
                                                    : zones.cities.names;
    io::write_zone_ties(run.context(), output->create("zones.csv"), zones, options, ties);
    io::write_curves(run.context(), output->create("curve.csv"), city_names, options, ties);
  }
  const std::size_t zone_count = zones.ids.size() - options.buffer_zones.size();
  const std::vector<Total> budgets = budget_totals(ties);
  const std::vector<Total> curve = curve_totals(options, ties);
  Json results{{"device", name_of(ties.device)},
               {"ranking", ties.ranking == Ranking::counting ? "counting" : "sorting"},
               {"zones", zone_count},
               {"population", ties.population},
               {"budgets", to_json(budgets, ties.population)},
               {"curve", to_json(curve, ties.population)}};
  if (!zones.cities.names.empty()) {
    results["skipped_rows"] = zones.file_ids.size() - zones.ids.size();
    for (std::size_t city = 0; city < ties.cities.size(); ++city) {
      results["cities"].push_back({{"name", zones.cities.names[city]},
                                   {"population", ties.cities[city].population},
                                   {"total_ties", ties.cities[city].totals}});
    }
  }
  run.remove_when_done(ties.checkpoint);
  run.finish(results,
             fmt::format("{} people in {} zones, counted on the {}\n\n{}", grouped(ties.population),
                         grouped(static_cast<double>(zone_count)),
                         ties.device == Device::gpu ? "GPU" : "CPU",
                         to_table(budgets.empty() ? curve : budgets, ties.population)));
}

void run_command(const CommonArguments& common, const TiesArguments& arguments) {
  TieOptions options = arguments.options;
  if (options.budgets.empty() && options.curve.empty()) {
    refuse("No budget was given. Add --budget, such as --budget 30min,1h, or --curve.");
  }
  Run run(common, "ties", arguments.city.files());
  claim_tie_outputs(run);

  Duration longest = options.curve.empty() ? Duration::zero() : options.curve.back();
  for (const Duration budget : options.budgets) {
    longest = std::max(longest, budget);
  }
  CityArguments city_arguments = arguments.city;
  city_arguments.zone_options.needs_population = !arguments.sample_of;
  City city = load_city(run.context(), city_arguments, longest);
  options = city.complete(options);

  Ties ties;
  if (const std::optional<double> people = arguments.sample_of) {
    ties = estimate_ties(run.context(), city.times, *people, arguments.estimator, options);
    const std::size_t points = city.zones.ids.size();
    city.zones.population.assign(points, *people / static_cast<double>(points));
  } else {
    ties = count_ties(run.context(), city.times, city.population(), options);
  }
  if (city.residents) {
    ties = sum_to_zones(std::move(ties), *city.residents);
  }
  finish_ties(run, city.zones, options, ties);
}

}  // namespace cityties::cli
