// Travel times from a transport model's skims.

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/plugin.hpp"
#include "core/quantity.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/formats/numbers.hpp"
#include "io/formats/omx_file.hpp"
#include "io/readers/id_columns.hpp"
#include "io/readers/pair_files.hpp"

namespace cityties::io {
namespace {

struct Term {
  std::string name;
  double factor = 1;
};

/// "A", "2*A", "A/100" or "A*0.01", joined by +; a sum may be bracketed and scaled as a whole.
std::vector<Term> parse_sum(std::string_view text, std::span<const std::string> names,
                            const Input& file) {
  text = trim(text);
  if (std::ranges::count(names, text) > 0) {
    return {{std::string(text)}};
  }
  for (const std::string_view operators : {"+", "*/"}) {
    for (std::size_t at = text.size(), depth = 0; at-- > 0;) {
      depth += text[at] == ')' ? 1 : (text[at] == '(' ? -1 : 0);
      if (depth != 0 || operators.find(text[at]) == std::string_view::npos) {
        continue;
      }
      std::array sides{text.substr(0, at), text.substr(at + 1)};
      const auto number_in = [](std::string_view side) {
        const std::optional<Quantity> number = parse_quantity(side);
        return number && number->unit.empty() ? number->amount : 0;
      };
      if (text[at] == '*' && number_in(sides[1]) == 0) {
        std::swap(sides[0], sides[1]);
      }
      std::vector<Term> terms = parse_sum(sides[0], names, file);
      if (text[at] == '+') {
        std::ranges::copy(parse_sum(sides[1], names, file), std::back_inserter(terms));
        return terms;
      }
      const double number = number_in(sides[1]);
      if (number == 0) {
        refuse("`matrix`: '{}' is not a number above 0. Give a sum such as (IVT + WAIT) / 100.",
               trim(sides[1]));
      }
      for (Term& term : terms) {
        term.factor *= text[at] == '*' ? number : 1 / number;
      }
      return terms;
    }
  }
  if (text.starts_with('(') && text.ends_with(')')) {
    return parse_sum(text.substr(1, text.size() - 2), names, file);
  }
  refuse(
      "{} has no matrix '{}'; the nearest are {}. Give one of them, or a sum such as (IVT + WAIT) "
      "/ 100.",
      file.string(), text, quote_nearest(text, names));
}

struct RowZones {
  /// [row or column]; IdIndex::unknown where it is no zone of a subset.
  std::vector<std::uint32_t> zones;
  /// For the note on what was read.
  std::string how;
};

/// Whether each id is a zone; or for a subset, whether each zone is among them.
bool are_the_zones(const PairReading& reading, const std::vector<std::string>& ids) {
  const std::size_t known = std::ranges::count_if(
      ids, [&](const std::string& id) { return reading.zones.find(id) != IdIndex::unknown; });
  return std::set(ids.begin(), ids.end()).size() == ids.size() &&
         known == (reading.strangers == Strangers::allow ? reading.zones.ids().size() : ids.size());
}

std::vector<std::uint32_t> positions_of(const PairReading& reading,
                                        const std::vector<std::string>& ids) {
  return collect<std::uint32_t>(ids, [&](const std::string& id) { return reading.zones.find(id); });
}

RowZones zones_without_lookup(const PairReading& reading, const Input& file, const Zones& zones,
                              std::size_t size) {
  const auto numbers = collect<std::string>(
      indices_below(size), [](std::size_t row) { return std::to_string(row + 1); });
  const IdIndex numbered(numbers, "");
  require_one_reading(zones, file,
                      [&](const std::string& id) { return numbered.find(id) != IdIndex::unknown; });
  const bool is_whole = size == reading.zones.ids().size();
  if (are_the_zones(reading, numbers) &&
      (is_whole || (reading.strangers == Strangers::allow && zones.has_ids))) {
    return {positions_of(reading, numbers), "zones numbered from 1"};
  }
  if (!is_whole) {
    refuse(
        "{} has {} rows and no list of zones, but there are {} zones. Give one for each row; or "
        "add `subset` if their ids are the numbers of some of the rows, from 1.",
        file.string(), size, reading.zones.ids().size());
  }
  return {indices_below(size), "in the zones' order"};
}

/// Several lookups are no doubt if only one of them holds the zones, or all that do are the same.
std::string choose_lookup(const PairReading& reading, const Input& file, const OmxFile& omx) {
  const std::vector<std::string> lookups = omx.names("lookup");
  const std::string& given = reading.options.lookup;
  if (given.empty() ? lookups.size() == 1 : std::ranges::count(lookups, given) > 0) {
    return given.empty() ? lookups.front() : given;
  }
  std::map<std::vector<std::string>, std::string> fitting;
  for (const std::string& name : given.empty() ? lookups : std::vector<std::string>()) {
    if (const std::vector<std::string> ids = omx.lookup(name); are_the_zones(reading, ids)) {
      fitting.emplace(ids, name);
    }
  }
  if (fitting.size() != 1) {
    refuse("{} lists its zones as {}. Choose one with `lookup`.", file.string(),
           lookups.empty() ? "nothing" : quote_nearest(given, lookups));
  }
  return fitting.begin()->second;
}

RowZones find_zones(const PairReading& reading, const Input& file, const OmxFile& omx,
                    const Zones& zones, std::size_t size) {
  if (omx.names("lookup").empty() && reading.options.lookup.empty()) {
    return zones_without_lookup(reading, file, zones, size);
  }
  const std::string name = choose_lookup(reading, file, omx);
  const std::vector<std::string> ids = omx.lookup(name);
  if (ids.size() != size || std::set(ids.begin(), ids.end()).size() != size) {
    refuse("{}: lookup '{}' does not name each of the {} rows once. Choose another with `lookup`.",
           file.string(), name, size);
  }
  reading.check_passed_over(file, ids);
  const IdIndex listed(ids, "");
  require_one_reading(zones, file,
                      [&](const std::string& id) { return listed.find(id) != IdIndex::unknown; });
  return {reading.strangers == Strangers::allow
              ? positions_of(reading, ids)
              : reading.zones.find_all(ids, fmt::format("{}, lookup '{}'", file.string(), name)),
          fmt::format("zones in '{}'", name)};
}

/// Adds a term to a block of rows. A part may rightly be 0, so that marker is left for the sum.
void add_term(const PairReading& reading, const OmxFile& omx, const Term& term, std::size_t first,
              std::span<double> sums) {
  const OmxFile::Matrix matrix = omx.describe(term.name);
  TimesFileOptions options = reading.options;
  options.unreachable.push_back(matrix.no_way.value_or(0));
  std::erase(options.unreachable, 0);
  std::vector<double> values(sums.size());
  omx.read_rows(term.name, first, values);
  if (matrix.single_precision) {
    std::ranges::transform(values, values.begin(), as_written);
  }
  PairReading(reading.context, reading.zones, options).clear_markers(values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] < 0) {
      refuse("'{0}' holds the time {1}. If that means there is no way, add `unreachable={1}`.",
             term.name, values[i]);
    }
    sums[i] += term.factor * values[i];
  }
}

}  // namespace

std::string read_omx(const PairReading& reading, const Source& source, const Zones& zones,
                     PairTable& pairs) {
  const Input& file = source.input;
  const std::string asked = source.part.empty() ? reading.options.columns.time_column : source.part;
  const std::unique_ptr<OmxFile> omx = load_plugin<OmxOpener>("hdf5").open(file);
  const std::vector<std::string> names = omx->names("data");
  if (names.size() == 1 && asked.empty()) {
    if (const Measure measure = measure_in_name(names[0]);
        measure != Measure::time && measure != Measure::unknown) {
      refuse(
          "{}: its only matrix, '{}', is named as something other than times. Choose it with "
          "`matrix` if it holds them.",
          file.string(), names[0]);
    }
  }
  const std::string sum = names.size() == 1 && asked.empty() ? names[0] : asked;
  if (sum.empty() || sum.size() > 2000) {
    refuse(
        "{} holds {} matrices: {}. Choose with `matrix`: one, or a sum such as '(IVT + WAIT) / "
        "100'.",
        file.string(), names.size(), quote_some(names, 12));
  }
  const std::vector<Term> terms = parse_sum(sum, names, file);
  const OmxFile::Matrix shape = omx->describe(terms[0].name);
  const std::size_t size = shape.rows;
  bool zero_is_no_way = false;
  for (const Term& term : terms) {
    const OmxFile::Matrix matrix = omx->describe(term.name);
    if (matrix.rows != size || matrix.columns != size || size == 0) {
      refuse("{}: '{}' is {} by {}. Give square matrices of one size.", file.string(), term.name,
             matrix.rows, matrix.columns);
    }
    zero_is_no_way = zero_is_no_way || matrix.no_way == 0;
  }
  const RowZones found = find_zones(reading, file, *omx, zones, size);

  const bool is_worked_out = terms.size() > 1 || terms[0].factor != 1;
  const std::size_t block_rows = (250'000 / size / shape.chunk_rows + 1) * shape.chunk_rows;
  for (std::size_t first = 0; first < size; first += block_rows) {
    report_progress(reading.context, "Reading times", 1.0 * first / size);
    std::vector<double> sums(std::min(block_rows, size - first) * size);
    for (const Term& term : terms) {
      add_term(reading, *omx, term, first, sums);
    }
    for (double& time : sums) {
      // 0.1 + 0.2 must be the same time as 0.3.
      time = is_worked_out ? std::rint(time * 1e9) / 1e9 : time;
    }
    for (std::size_t row = first; row < first + sums.size() / size; ++row) {
      const std::span times(&sums[(row - first) * size], size);
      if (zero_is_no_way) {
        const double own = times[row];
        std::ranges::replace(times, 0, HUGE_VAL);
        times[row] = own;
      }
      reading.add_row(found.zones[row], found.zones, times, pairs);
    }
  }
  return fmt::format("'{}', {}", sum, found.how);
}

}  // namespace cityties::io
