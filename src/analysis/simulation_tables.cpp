#include <algorithm>
#include <numeric>

#include "cityties/analysis/simulate.hpp"
#include "core/vectors.hpp"

namespace cityties::analysis {
namespace {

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

/// A table for each attribute, stacked, with columns that say which.
template <class Make>
DataTable for_each_attribute(const Simulation& simulation, const Make& make) {
  DataTable all;
  for (std::size_t index = 0; index < simulation.attributes.size(); ++index) {
    const SimulatedAttribute& attribute = simulation.attributes[index];
    DataTable table = make(attribute);
    const std::size_t rows = table.rows();
    table.add("attribute", std::vector(rows, static_cast<double>(index + 1)));
    table.add("budget_min", std::vector(rows, to_minutes(attribute.budget)));
    all.append(std::move(table));
  }
  return all;
}

DataTable people_table(const SimulationStudy& city) {
  std::vector<std::uint32_t> zones;
  for (std::uint32_t zone = 0; zone < city.population.size(); ++zone) {
    zones.insert(zones.end(), static_cast<std::size_t>(city.population[zone]), zone);
  }
  DataTable table;
  table.add("person", counting_from(1, zones.size()));
  if (!city.zone_ids.empty()) {
    table.add_ids("zone", pick(city.zone_ids, zones), {city.id_source});
  }
  if (!city.places.empty()) {
    const bool in_degrees = city.places.coordinates == Coordinates::degrees;
    table.add(in_degrees ? "lon" : "x", pick(city.places.x, zones));
    table.add(in_degrees ? "lat" : "y", pick(city.places.y, zones));
  }
  return table;
}

DataTable replicate_table(const SimulatedAttribute& attribute) {
  const std::size_t count = attribute.ties.totals.size();
  return {{{"replicate", {}, counting_from(1, count)},
           {"ties", {}, as_numbers(attribute.ties.totals, count)}}};
}

DataTable degree_table(const SimulatedAttribute& attribute, double people) {
  const std::size_t count = std::max(attribute.out_degrees.size(), attribute.in_degrees.size());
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
}

DataTable edge_table(const SimulatedAttribute& attribute) {
  DataTable table{{{"from"}, {"to"}}};
  for (const Tie tie : attribute.network) {
    table.columns[0].numbers.push_back(tie.from + 1);
    table.columns[1].numbers.push_back(tie.to + 1);
  }
  return table;
}

DataTable validation_table(const Validation& validation) {
  DataTable table;
  for (const ValidatedCity& city : validation.cities) {
    table.append({{{"people", {}, {static_cast<double>(city.people)}},
                   {"layout", {city.layout}},
                   {"speed", {city.speeds}},
                   {"budget_min", {}, {to_minutes(city.budget)}},
                   {"simulated_mean", {}, {city.ties.mean()}},
                   {"simulated_sd", {}, {city.ties.standard_deviation()}},
                   {"expected_ties", {}, {city.ties.expected}},
                   {"paper_estimate", {}, {city.paper_estimate}},
                   {"unbiased_estimate", {}, {city.unbiased_estimate}}}});
  }
  return table;
}

}  // namespace

Tables tables(const SimulationStudy& study) {
  const Simulation& simulation = study.simulation;
  Tables all{{"replicates", [&] { return for_each_attribute(simulation, replicate_table); }},
             {"people", [&] { return people_table(study); }}};
  if (study.options.keep_network) {
    all["edges"] = [&] { return for_each_attribute(simulation, edge_table); };
    all["degrees"] = [&] {
      return for_each_attribute(simulation, [&](const SimulatedAttribute& attribute) {
        return degree_table(attribute, study.people());
      });
    };
  }
  return all;
}

Tables tables(const Validation& validation) {
  return {{"validation", [&] { return validation_table(validation); }}};
}

}  // namespace cityties::analysis
