// Travel times from a transport model's skims.

#include <algorithm>
#include <cmath>
#include <set>

#include "core/plugin.hpp"
#include "core/quantity.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/numbers.hpp"
#include "io/omx_file.hpp"
#include "io/pair_files.hpp"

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
        refuse("--matrix: '{}' is not a number above 0. Give a sum such as (IVT + WAIT) / 100.",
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
  std::vector<std::string> alike(names.begin(), names.end());
  std::ranges::stable_partition(alike, [&](const std::string& name) {
    return lowercase(name).find(lowercase(text)) != std::string::npos;
  });
  refuse("{} has no matrix '{}'. Give --matrix one of {}, or a sum such as (IVT + WAIT) / 100.",
         file.string(), text, quote_some(alike, 12));
}

/// The zone of each row and column. Also says how they were found.
std::vector<std::uint32_t> find_zones(const PairReading& reading, const Input& file,
                                      const OmxFile& omx, std::size_t size, std::string& how) {
  const std::vector<std::string> lookups = omx.names("lookup");
  const auto are_the_zones = [&](const std::vector<std::string>& ids) {
    return ids.size() == size && std::set(ids.begin(), ids.end()).size() == size &&
           std::ranges::all_of(ids, [&](const std::string& id) {
             return reading.zones.find(id) != IdIndex::unknown;
           });
  };
  if (lookups.empty() && reading.options.lookup.empty()) {
    if (size != reading.zones.ids().size()) {
      refuse("{} has {} rows and no list of zones, but there are {} zones. Give one for each row.",
             file.string(), size, reading.zones.ids().size());
    }
    const auto numbers = collect<std::string>(
        indices_below(size), [](std::size_t row) { return std::to_string(row + 1); });
    how = are_the_zones(numbers) ? "zones numbered from 1" : "in the zones' order";
    return are_the_zones(numbers) ? reading.zones.find_all(numbers, "", "") : indices_below(size);
  }
  std::vector<std::string> chosen = lookups;
  std::erase_if(chosen, [&](const std::string& name) {
    return reading.options.lookup.empty() ? lookups.size() > 1 && !are_the_zones(omx.lookup(name))
                                          : name != reading.options.lookup;
  });
  if (chosen.size() != 1) {
    refuse("{} lists its zones as {}. Choose one with --lookup.", file.string(),
           lookups.empty() ? "nothing" : quote_some(lookups, 12));
  }
  const std::vector<std::string> ids = omx.lookup(chosen[0]);
  std::vector<std::uint32_t> zones =
      reading.zones.find_all(ids, fmt::format("{}, lookup '{}'", file.string(), chosen[0]),
                             "Add them as zones, with a population of 0 if they are external.");
  if (!are_the_zones(ids)) {
    refuse("{}: lookup '{}' does not name each of the {} rows once. Choose another with --lookup.",
           file.string(), chosen[0], size);
  }
  how = fmt::format("zones in '{}'", chosen[0]);
  return zones;
}

/// Adds a term to a block of rows. A part may rightly be 0, so that marker is left for the sum.
void add_term(const PairReading& reading, const OmxFile& omx, const Term& term, std::size_t first,
              std::span<double> sums) {
  const OmxFile::Matrix matrix = omx.describe(term.name);
  std::vector<double> markers = reading.options.unreachable;
  markers.push_back(matrix.no_way.value_or(0));
  std::erase(markers, 0);
  std::vector<double> values(sums.size());
  omx.read_rows(term.name, first, values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double value =
        matrix.single_precision ? as_written(static_cast<float>(values[i])) : values[i];
    const bool is_marker = std::ranges::any_of(
        markers, [&](double marker) { return marker == value || marker == values[i]; });
    if (value < 0 && !is_marker) {
      refuse("'{0}' holds the time {1}. If that means there is no way, add --unreachable={1}.",
             term.name, value);
    }
    sums[i] += is_marker ? HUGE_VAL : term.factor * value;
  }
}

}  // namespace

std::string read_omx(const PairReading& reading, const Input& file, PairTable& pairs) {
  const TimesFileOptions& options = reading.options;
  const std::unique_ptr<OmxFile> omx = load_plugin<OmxOpener>("hdf5").open(file);
  const std::vector<std::string> names = omx->names("data");
  const std::string sum = names.size() == 1 && options.columns.time_column.empty()
                              ? names[0]
                              : options.columns.time_column;
  if (sum.empty() || sum.size() > 2000) {
    refuse(
        "{} holds {} matrices: {}. Choose with --matrix: one, or a sum such as '(IVT + WAIT) / "
        "100'.",
        file.string(), names.size(), quote_some(names, 12));
  }
  const std::vector<Term> terms = parse_sum(sum, names, file);
  const OmxFile::Matrix shape = omx->describe(terms[0].name);
  const std::size_t size = shape.rows;
  bool zero_is_no_way = std::ranges::count(options.unreachable, 0) > 0;
  for (const Term& term : terms) {
    const OmxFile::Matrix matrix = omx->describe(term.name);
    if (matrix.rows != size || matrix.columns != size || size == 0) {
      refuse("{}: '{}' is {} by {}. Give square matrices of one size.", file.string(), term.name,
             matrix.rows, matrix.columns);
    }
    zero_is_no_way = zero_is_no_way || matrix.no_way == 0;
  }
  std::string how;
  const std::vector<std::uint32_t> zones = find_zones(reading, file, *omx, size, how);

  const bool is_worked_out = terms.size() > 1 || terms[0].factor != 1;
  const std::size_t block_rows = (250'000 / size / shape.chunk_rows + 1) * shape.chunk_rows;
  std::vector<std::size_t> zeros_at(size);
  for (std::size_t first = 0; first < size; first += block_rows) {
    report_progress(reading.context, "Reading times", 1.0 * first / size);
    std::vector<double> sums(std::min(block_rows, size - first) * size);
    for (const Term& term : terms) {
      add_term(reading, *omx, term, first, sums);
    }
    for (std::size_t row = first; row < first + sums.size() / size; ++row) {
      const std::span times(&sums[(row - first) * size], size);
      for (std::size_t column = 0; column < size; ++column) {
        // 0.1 + 0.2 must be the same time as 0.3.
        times[column] = is_worked_out ? std::rint(times[column] * 1e9) / 1e9 : times[column];
        if (times[column] == 0 && column != row) {
          times[column] = zero_is_no_way ? HUGE_VAL : 0;
          ++zeros_at[row];
          ++zeros_at[column];
        }
      }
      pairs.add(std::vector(size, zones[row]), zones, times);
    }
  }
  // Neighbours may be 0 apart in a vehicle, but a zone that is 0 from a tenth of all others has no
  // service.
  const std::size_t worst = std::ranges::max_element(zeros_at) - zeros_at.begin();
  if (!zero_is_no_way && !options.zeros_are_times && 10 * zeros_at[worst] > size) {
    refuse(
        "{}: {} trips to or from '{}' take no time, which in skims mostly means no way. Add "
        "--unreachable 0, "
        "or --zeros instant if they really take none.",
        file.string(), zeros_at[worst], reading.zones.ids()[zones[worst]]);
  }
  return fmt::format("'{}', {}", sum, how);
}

}  // namespace cityties::io
