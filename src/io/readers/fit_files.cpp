#include "cityties/fit_files.hpp"

#include <boost/container/flat_map.hpp>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/formats/unicode.hpp"
#include "io/readers/id_checks.hpp"
#include "io/readers/records.hpp"
#include "io/readers/roles.hpp"

namespace cityties {
namespace {

struct Curve {
  Input file;
  double population = 0;
  boost::container::flat_map<Duration, double> ties{};
};

/// A row of a file of curves.
struct Point {
  Duration budget;
  double population;
  double ties;
  std::size_t row;
};

using Curves = std::map<std::string, Curve>;

void read_curves(const Context& context, const Input& file, DecimalMark decimal_mark,
                 Curves& curves) {
  const std::initializer_list<io::Role> wanted{{"cities", {"city"}},
                                               {"people", {"population"}},
                                               {"budgets", {"budget_min"}},
                                               {"ties", {"total_ties"}}};
  const auto table = io::open_table(context, file, io::options_for(wanted, decimal_mark));
  io::Columns found(*table);
  const auto columns =
      collect<std::size_t>(wanted, [&](const io::Role& role) { return found.require(role); });
  const io::Records records(*table, {}, {columns[1], columns[2], columns[3]}, {columns[0]});
  const auto& [names, city_of] = records.filled_codes(columns[0]);
  const std::vector<double>& people = records.amounts(columns[1]);
  const std::vector<double>& minutes = records.amounts(columns[2]);
  const std::vector<double>& ties = records.amounts(columns[3]);
  std::vector<std::vector<Point>> points(names.size());
  for (std::size_t row = 0; row < records.size(); ++row) {
    const Duration budget(std::llround(6e7 * std::min(minutes[row], to_minutes(max_duration))));
    points[city_of[row]].push_back({budget, people[row], ties[row], row});
  }
  for (std::size_t city = 0; city < names.size(); ++city) {
    const std::string name = io::composed(names[city]);
    Curve& curve = curves.try_emplace(name, file, points[city].front().population).first->second;
    std::ranges::stable_sort(points[city], {}, &Point::budget);
    for (const Point& point : points[city]) {
      const auto kept = curve.ties.try_emplace(curve.ties.end(), point.budget, point.ties);
      if (kept->second != point.ties || curve.population != point.population) {
        refuse(
            "{}: '{}' has other figures earlier, in {}. Give each city one curve, under its own "
            "name.",
            records.describe_cell(columns[0], point.row), names[city], curve.file.string());
      }
    }
  }
}

/// All the cities that are fitted must have the same budgets.
std::vector<double> ties_at(const std::string& name, const Curve& curve,
                            std::vector<Duration>& budgets) {
  std::vector<Duration> own;
  std::vector<double> ties;
  for (const auto& [budget, total] : curve.ties) {
    own.push_back(budget);
    ties.push_back(total);
  }
  if (!budgets.empty() && budgets != own) {
    refuse(
        "{}: the curve of '{}' has other budgets than the first city's. Count all with the same "
        "`curve`.",
        curve.file.string(), name);
  }
  budgets = own;
  return ties;
}

}  // namespace

FitInput read_fit_input(const Context& context, std::span<const Input> curve_files,
                        const Input& cities, const FitFileOptions& options) {
  Curves curves;
  for (const Input& file : curve_files) {
    read_curves(context, file, options.decimal_mark, curves);
  }
  const io::Role id_role = io::roles::fitted_city(options.id_column);
  const auto table = io::open_table(
      context, cities,
      io::options_for({id_role, {"indicators", options.indicator_columns}}, options.decimal_mark));
  io::Columns columns(*table);
  const std::size_t id = columns.require(id_role);
  const auto per = columns.find(io::roles::named_by("per", "divisors", options.per_column));
  const auto prevalence =
      columns.find(io::roles::named_by("prevalence", "prevalence", options.prevalence_column));
  std::vector<std::size_t> numbers;
  for (const std::string& name : options.indicator_columns) {
    numbers.push_back(columns.require(io::Role{"indicators", {"indicator"}, "indicator", name}));
  }
  numbers.insert(numbers.end(), {per.value_or(numbers.at(0)), prevalence.value_or(numbers.at(0))});
  const io::Records records(*table, {id}, numbers);

  FitInput input{.budgets = {},
                 .cities = std::vector<std::vector<FitCity>>(options.indicator_columns.size()),
                 .unmatched = {},
                 .city_source = records.source(id)};
  std::map<std::string, std::size_t> matched;
  for (std::size_t row = 0; row < records.size(); ++row) {
    const std::string name = io::composed(records.texts(id)[row]);
    const auto curve = curves.find(name);
    if (curve == curves.end()) {
      input.unmatched.push_back(
          {name.empty() ? fmt::format("row {}", records.row_number(row)) : name,
           name.empty() ? "it has no id" : "it has no curve"});
      continue;
    }
    if (const auto [earlier, is_new] = matched.emplace(name, row); !is_new) {
      refuse("{}: the id '{}' is also that of row {}. Give each city one row.",
             records.describe_cell(id, row), name, records.row_number(earlier->second));
    }
    FitCity city{
        .name = name,
        .population = curve->second.population,
        .ties = ties_at(name, curve->second, input.budgets),
        .per = per ? records.numbers(*per)[row] : 1,
        .prevalence = prevalence ? std::optional(records.numbers(*prevalence)[row]) : std::nullopt};
    for (std::size_t indicator = 0; indicator < input.cities.size(); ++indicator) {
      city.indicator = records.numbers(numbers[indicator])[row];
      input.cities[indicator].push_back(city);
    }
  }
  std::vector<std::string> names;
  for (const auto& [name, curve] : curves) {
    names.push_back(name);
    if (!matched.contains(name)) {
      input.unmatched.push_back({name, "it is not in the table of cities"});
    }
  }
  if (matched.empty()) {
    io::IdIndex(names, "the cities of " + curve_files.front().string())
        .refuse_unknown(records.describe_cell(id, 0), records.texts(id));
  }
  std::erase_if(names, [&](const std::string& name) { return matched.contains(name); });
  io::check_strangers(context, curve_files.front(), names, records.texts(id),
                      "the cities of " + cities.string());
  note(context, fmt::format("Read the curves of {} cities, at {} budgets; {} of them are among the "
                            "{} rows of {}, by '{}'.",
                            curves.size(), input.budgets.size(), matched.size(), records.size(),
                            cities.string(), table->header()[id]));
  return input;
}

}  // namespace cityties
