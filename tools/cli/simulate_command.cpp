#include <algorithm>
#include <cmath>
#include <numeric>

#include "cityties/speed_model.hpp"
#include "cli/city.hpp"
#include "cli/commands.hpp"
#include "cli/run.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "report/format.hpp"
#include "report/simulation_report.hpp"

namespace cityties::cli {
namespace {

/// A surrogate city, or the user's, with whole people.
struct SimulatedCity {
  Case people;
  Places places;
  /// [zone]; empty if each person is their own zone and has no other.
  std::vector<std::string> zone_ids{};
};

SimulatedCity surrogate_city(const Context& context, const SimulateArguments& arguments) {
  CityArguments given = arguments.city;
  const auto is_given = [](const Input* file) { return !file->empty(); };
  if (given.speeds.empty() || std::ranges::any_of(given.inputs(), is_given)) {
    refuse(
        "A surrogate city takes its times from `speed` alone. Add that, or give `zones` for a real "
        "city.");
  }
  const Places places = draw_city(context, arguments.layout, arguments.people, given.seed);
  note(context,
       fmt::format("Drew a city of {} people with seed {}.", arguments.people, given.seed));
  return {.people = {speed_model(places, given.speeds), std::vector<double>(arguments.people, 1)},
          .places = places};
}

SimulatedCity users_city(const Context& context, const SimulateArguments& arguments) {
  if (arguments.city.times_options.allow_buffer) {
    refuse("In a simulation everybody seeks ties, so it takes no `buffer`.");
  }
  const City city(context, arguments.city, std::ranges::max(arguments.options.budgets));
  SimulatedCity simulated{
      .people = city.base(), .places = city.places(), .zone_ids = city.zones().ids};
  if (const std::optional<Residents>& residents = city.residents()) {
    simulated.zone_ids = pick(simulated.zone_ids, residents->zones);
  }
  // Rounding the running sum keeps the total, however many zones hold under half a person.
  double exact = 0;
  double rounded = 0;
  bool any_changed = false;
  for (double& people : simulated.people.population) {
    exact += people;
    const double whole = std::round(exact) - rounded;
    any_changed = any_changed || whole != people;
    people = whole;
    rounded += whole;
  }
  if (any_changed) {
    note(context, "Populations are rounded to whole people, for the exact count too.");
  }
  return simulated;
}

template <class Number>
std::vector<double> as_numbers(const std::vector<Number>& values, std::size_t size) {
  std::vector<double> numbers(values.begin(), values.end());
  numbers.resize(size);
  return numbers;
}

std::vector<double> counting_from(double first, std::size_t size) {
  std::vector<double> numbers(size);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

/// A sheet for each attribute, stacked, with columns that say which.
template <class Make>
DataTable for_each_attribute(const Simulation& simulation, const Make& make) {
  DataTable all;
  for (std::size_t index = 0; index < simulation.attributes.size(); ++index) {
    const SimulatedAttribute& attribute = simulation.attributes[index];
    DataTable sheet = make(attribute);
    const std::size_t rows = sheet.rows();
    sheet.add("attribute", std::vector(rows, static_cast<double>(index + 1)));
    sheet.add("budget_min", std::vector(rows, to_minutes(attribute.budget)));
    all.append(std::move(sheet));
  }
  return all;
}

DataTable people_sheet(const SimulatedCity& city) {
  std::vector<std::uint32_t> zones;
  for (std::uint32_t zone = 0; zone < city.people.population.size(); ++zone) {
    zones.insert(zones.end(), static_cast<std::size_t>(city.people.population[zone]), zone);
  }
  DataTable sheet;
  sheet.add("person", counting_from(1, zones.size()));
  if (!city.zone_ids.empty()) {
    sheet.add("zone", pick(city.zone_ids, zones));
  }
  if (!city.places.empty()) {
    const bool in_degrees = city.places.coordinates == Coordinates::degrees;
    sheet.add(in_degrees ? "lon" : "x", pick(city.places.x, zones));
    sheet.add(in_degrees ? "lat" : "y", pick(city.places.y, zones));
  }
  return sheet;
}

void write_simulation(Run& run, const SimulatedCity& city, const Simulation& simulation,
                      double people) {
  run.write("replicates.csv",
            for_each_attribute(simulation, [](const SimulatedAttribute& attribute) {
              const std::size_t count = attribute.ties.totals.size();
              return DataTable{{{"replicate", {}, counting_from(1, count)},
                                {"ties", {}, as_numbers(attribute.ties.totals, count)}}};
            }));
  run.write("degrees.csv", for_each_attribute(simulation, [&](const SimulatedAttribute& attribute) {
              const std::size_t count =
                  std::max(attribute.out_degrees.size(), attribute.in_degrees.size());
              const auto shares = [&](const std::vector<std::uint64_t>& counts) {
                std::vector<double> numbers = as_numbers(counts, count);
                for (double& number : numbers) {
                  number /= people * static_cast<double>(attribute.ties.totals.size());
                }
                return numbers;
              };
              return DataTable{{{"degree", {}, counting_from(0, count)},
                                {"out_share", {}, shares(attribute.out_degrees)},
                                {"in_share", {}, shares(attribute.in_degrees)}}};
            }));
  run.write("edges.csv", for_each_attribute(simulation, [](const SimulatedAttribute& attribute) {
              DataTable sheet{{{"from"}, {"to"}}};
              for (const Tie tie : attribute.network) {
                sheet.columns[0].numbers.push_back(tie.from + 1);
                sheet.columns[1].numbers.push_back(tie.to + 1);
              }
              return sheet;
            }));
  run.write("people.csv", people_sheet(city));
  run.write(report::simulation_report(simulation, people));
}

Json to_json(const Sampling& ties) {
  return {{"expected_ties", ties.expected},
          {"simulated_mean", ties.mean()},
          {"simulated_sd", ties.standard_deviation()},
          {"standard_error", ties.standard_error()}};
}

void run_validation(Run& run, const SimulateArguments& arguments) {
  const Validation validation =
      validate_model(run.context(), arguments.options.replicates, arguments.city.seed);
  DataTable sheet;
  Sampling all{.totals = std::vector<std::uint64_t>(arguments.options.replicates)};
  for (const ValidatedCity& city : validation.cities) {
    sheet.append({{{"people", {}, {static_cast<double>(city.people)}},
                   {"layout", {city.layout}},
                   {"speed", {city.speeds}},
                   {"budget_min", {}, {to_minutes(city.budget)}},
                   {"simulated_mean", {}, {city.ties.mean()}},
                   {"simulated_sd", {}, {city.ties.standard_deviation()}},
                   {"expected_ties", {}, {city.ties.expected}},
                   {"paper_estimate", {}, {city.paper_estimate}},
                   {"unbiased_estimate", {}, {city.unbiased_estimate}}}});
    all.expected += city.ties.expected;
    std::ranges::transform(city.ties.totals, all.totals, all.totals.begin(), std::plus{});
  }
  if (run.writes()) {
    run.write("validation.csv", sheet);
    run.write(report::validation_report(validation));
  }
  Json summary{{"device", name_of(validation.device)},
               {"replicates", arguments.options.replicates}};
  summary.update(to_json(all));
  summary["cities"] = cli::to_json(sheet);
  run.finish(summary, aligned(report::validation_rows(validation)));
}

}  // namespace

void run_command(const CommonArguments& common, SimulateArguments arguments) {
  const bool has_zones = !arguments.city.zones.empty();
  if (!arguments.validate &&
      (has_zones == (arguments.people > 0) || arguments.options.budgets.empty())) {
    refuse("Give `budget` with either `people` or `zones`; or give `validate`.");
  }
  Run run(common, "simulate", arguments.inputs());
  if (!run.leads()) {
    return;
  }
  run.work_alone();
  run.claim_folder({"replicates.csv", "degrees.csv", "edges.csv", "people.csv", "validation.csv",
                    "report.html"});
  if (arguments.validate) {
    run_validation(run, arguments);
    return;
  }

  const SimulatedCity city = (has_zones ? users_city : surrogate_city)(run.context(), arguments);
  arguments.options.seed = arguments.city.seed;
  arguments.options.keep_network = run.writes();
  const Simulation simulation =
      simulate(run.context(), city.people.times, city.people.population, arguments.options);
  const double people = std::reduce(city.people.population.begin(), city.people.population.end());
  if (run.writes()) {
    write_simulation(run, city, simulation, people);
  }
  Json summary{{"device", name_of(simulation.device)},
               {"people", people},
               {"replicates", arguments.options.replicates},
               {"seed", arguments.options.seed}};
  summary.update(to_json(simulation.ties));
  for (const SimulatedAttribute& attribute : simulation.attributes) {
    summary["attributes"]
        .emplace_back(Json{{"budget_min", to_minutes(attribute.budget)}})
        .update(to_json(attribute.ties));
  }
  run.finish(summary, fmt::format("{} people, {} replicates\n\n{}", report::grouped(people),
                                  arguments.options.replicates,
                                  aligned(report::simulation_rows(simulation))));
}

}  // namespace cityties::cli
