#include "cityties/fit_files.hpp"

#include <boost/container/flat_map.hpp>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "io/columns.hpp"
#include "io/records.hpp"
#include "io/unicode.hpp"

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

/// Takes off the apostrophe that kept a name from being a formula in our own CSV.
std::string as_typed(const std::string& name) {
  return name.size() > 1 && name[0] == '\'' && name.find_first_of("=+-@", 1) == 1 ? name.substr(1)
                                                                                  : name;
}

void read_curves(const Input& file, DecimalMark decimal_mark, Curves& curves) {
  const std::initializer_list<io::WantedColumn> wanted{{"city", {"city"}},
                                                       {"population", {"population"}},
                                                       {"budget", {"budget_min"}},
                                                       {"ties", {"total_ties"}}};
  const auto table = io::open_table(file, io::hints_for(wanted, decimal_mark));
  std::vector<std::size_t> columns;
  for (const io::WantedColumn& column : wanted) {
    columns.push_back(io::require_column(*table, column));
  }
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
    const std::string name = io::composed(as_typed(names[city]));
    Curve& curve = curves.try_emplace(name, file, points[city].front().population).first->second;
    std::ranges::stable_sort(points[city], {}, &Point::budget);
    for (const Point& point : points[city]) {
      const auto kept = curve.ties.try_emplace(curve.ties.end(), point.budget, point.ties);
      if (kept->second != point.ties || curve.population != point.population) {
        refuse(
            "{}: '{}' has other figures earlier, in {}. Give each city one curve, under its own "
            "name.",
            records.place(columns[0], point.row), names[city], curve.file.string());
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
        "--curve.",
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
    read_curves(file, options.decimal_mark, curves);
  }
  const io::WantedColumn wanted_id{"id", {"city", "id", "name"}, "--id-column", options.id_column};
  const auto table = io::open_table(
      cities,
      io::hints_for({wanted_id, {"indicator", options.indicator_columns}}, options.decimal_mark));
  const std::size_t id = io::require_column(*table, wanted_id);
  const auto per = io::find_column(*table, {"divisor", {}, "--per", options.per_column});
  const auto prevalence =
      io::find_column(*table, {"prevalence", {}, "--prevalence", options.prevalence_column});
  std::vector<std::size_t> numbers;
  for (const std::string& name : options.indicator_columns) {
    numbers.push_back(
        io::require_column(*table, {"indicator", {"indicator"}, "--indicator", name}));
  }
  numbers.insert(numbers.end(), {per.value_or(numbers.at(0)), prevalence.value_or(numbers.at(0))});
  const io::Records records(*table, {id}, numbers);

  FitInput input{.budgets = {},
                 .cities = std::vector<std::vector<FitCity>>(options.indicator_columns.size()),
                 .unmatched = {}};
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
             records.place(id, row), name, records.row_number(earlier->second));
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
        .refuse_unknown(records.place(id, 0), records.texts(id));
  }
  note(context, fmt::format("Read the curves of {} cities, at {} budgets; {} of them are among the "
                            "{} rows of {}, by '{}'.",
                            curves.size(), input.budgets.size(), matched.size(), records.size(),
                            cities.string(), table->header()[id]));
  return input;
}

}  // namespace cityties
