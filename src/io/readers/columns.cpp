#include "io/readers/columns.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/refuse.hpp"
#include "core/text.hpp"
#include "core/vectors.hpp"
#include "io/formats/numbers.hpp"
#include "io/readers/partial_scan.hpp"

namespace cityties::io {
namespace {

constexpr std::size_t names_to_show = 12;

bool fits(std::string_view plain, std::string_view documented) {
  if (documented.ends_with('#')) {
    plain = plain.substr(0, plain.find_last_not_of("0123456789") + 1);
  }
  return plain == plain_name(documented);
}

/// "from" beside "from_id" holds names, and OSMnx's u and v may be the wrong way round where its
/// from and to are there too.
bool gives_way_to(const std::string& name, const std::string& other) {
  return plain_name(other) == plain_name(name) + "id" || (name == "u" && other == "from");
}

}  // namespace

TableOptions options_for(std::initializer_list<Role> roles, DecimalMark decimal_mark) {
  TableOptions options{.decimal_mark = decimal_mark};
  for (const Role& role : roles) {
    for (const std::string& group : role.names) {
      std::ranges::transform(split(group, ' '), std::back_inserter(options.column_names),
                             plain_name);
    }
    if (!role.given.empty()) {
      options.column_names.push_back(plain_name(role.given));
    }
  }
  return options;
}

std::vector<std::size_t> Columns::named(std::string_view names, bool less_unit) const {
  const auto plain_names =
      collect<std::string>(table_.header(), less_unit ? plain_name_less_unit : plain_name);
  std::vector<std::size_t> found;
  for (const std::string_view documented : split(names, ' ')) {
    for (std::size_t column = 0; column < plain_names.size(); ++column) {
      if (fits(plain_names[column], documented) && !is_percentage(name(column)) &&
          std::ranges::count(found, column) == 0) {
        found.push_back(column);
      }
    }
  }
  return found;
}

std::vector<std::size_t> Columns::matches(const Role& role) const {
  const std::vector<std::string>& header = table_.header();
  std::vector<std::size_t> found;
  if (!role.given.empty()) {
    const bool has_exact_name = std::ranges::count(header, role.given) > 0;
    for (std::size_t column = 0; column < header.size(); ++column) {
      if (has_exact_name ? header[column] == role.given
                         : plain_name(header[column]) == plain_name(role.given)) {
        found.push_back(column);
      }
    }
    if (found.empty() && role.given == unnamed_column && !header.empty() &&
        header.front().empty()) {
      found.push_back(0);
    }
    return found;
  }
  for (auto group = role.names.begin(); group != role.names.end() && found.empty(); ++group) {
    found = named(*group, role.measure == Measure::time);
  }
  return found;
}

std::vector<std::size_t> Columns::left() const {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < meanings_.size(); ++column) {
    if (meanings_[column].empty() && !table_.is_incidental(column)) {
      columns.push_back(column);
    }
  }
  return columns;
}

std::vector<std::size_t> Columns::left_for(Measure measure) const {
  std::vector<std::size_t> columns = left();
  std::erase_if(columns, [&](std::size_t column) {
    const Measure named_as = measure_in_name(name(column));
    return named_as != measure && named_as != Measure::unknown;
  });
  return columns;
}

bool Columns::hold_the_same(const std::vector<std::size_t>& columns) const {
  bool same = true;
  const auto compare = [&](const Batch& batch, std::size_t /*thread*/) {
    for (std::size_t row = 0; row < batch.size() && same; ++row) {
      for (std::size_t i = 1; i < columns.size(); ++i) {
        same = same && batch.text(i, row) == batch.text(0, row);
      }
    }
  };
  const std::vector<std::string> first = first_cells(columns);
  if (first.empty() || std::ranges::count(first, first.front()) < std::ssize(first)) {
    return false;
  }
  table_.scan({.columns = columns, .visit = compare});
  return same;
}

void Columns::refuse_several(const Role& role, std::span<const std::size_t> columns) const {
  const std::string file = table_.file().string();
  if (name(columns[0]) == name(columns[1])) {
    refuse("{}: columns {} and {} are both called '{}'. Rename or remove one.", file,
           columns[0] + 1, columns[1] + 1, name(columns[0]));
  }
  const auto names = collect<std::string>(columns, [&](std::size_t one) { return name(one); });
  refuse("{} has several columns of {}: {}. {}", file, role.meaning,
         quote_some(names, names_to_show),
         role.option.empty() ? "Rename or remove all but one."
                             : "Choose one with `" + role.option + "`.");
}

void Columns::refuse_suspects(const Role& role) const {
  std::vector<std::size_t> columns = left();
  std::erase_if(columns, [&](std::size_t column) { return names_row_numbers(name(column)); });
  const std::vector<std::string> cells = role.is_suspect_cell != nullptr && !columns.empty()
                                             ? first_cells(columns)
                                             : std::vector<std::string>();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::string& suspect = name(columns[i]);
    if (has_word_ending(suspect, role.suspect_words) ||
        (!cells.empty() && role.is_suspect_cell(suspect, cells[i]))) {
      refuse(
          "{0}: column '{1}' may hold the {2}. Name it with `{3}` if it does, or else add "
          "`{3}=none`.",
          table_.file().string(), suspect, role.meaning, role.option);
    }
  }
}

std::optional<std::size_t> Columns::find(const Role& role) {
  const bool is_optional = !role.suspect_words.empty();
  if (is_optional && role.given == "none") {
    return std::nullopt;
  }
  std::vector<std::size_t> found = matches(role);
  if (found.empty() && !role.given.empty()) {
    refuse("{} has no column '{}'. Give `{}` one of its columns, of which the nearest are {}.",
           table_.file().string(), role.given, role.option,
           quote_nearest(role.given, table_.header()));
  }
  if (found.empty() && role.measure) {
    found = left_for(*role.measure);
  }
  if (found.empty()) {
    if (is_optional) {
      refuse_suspects(role);
    }
    return std::nullopt;
  }
  if (found.size() > 1 && !hold_the_same(found)) {
    refuse_several(role, found);
  }
  take(found.front(), role.meaning);
  return found.front();
}

std::size_t Columns::require(const Role& role) {
  if (const std::optional<std::size_t> column = find(role)) {
    return *column;
  }
  const std::vector<std::string>& header = table_.header();
  const std::string_view usual_name = split(role.names.front(), ' ').front();
  const auto is_blank_or_number = [](const auto& cell) { return cell.empty() || is_number(cell); };
  if (table_.may_lack_header() && std::ranges::all_of(header, is_blank_or_number)) {
    refuse("{} has no header: its first row is {}. Add a row that names each column, one as '{}'.",
           table_.file().string(), quote_some(header, names_to_show), usual_name);
  }
  refuse("{} has no column of {}; its columns are {}. Call that column '{}'{}.",
         table_.file().string(), role.meaning, quote_some(header, names_to_show), usual_name,
         role.option.empty() ? "" : ", or name it with `" + role.option + "`");
}

Ends Columns::require(const EndRoles& roles) {
  std::vector<Ends> pairs;
  if (roles[0].given.empty() && roles[1].given.empty()) {
    const std::vector<std::string_view> firsts = split(roles[0].names.front(), ' ');
    const std::vector<std::string_view> seconds = split(roles[1].names.front(), ' ');
    for (std::size_t i = 0; i < std::min(firsts.size(), seconds.size()); ++i) {
      const std::vector<std::size_t> first = named(firsts[i], false);
      const std::vector<std::size_t> second = named(seconds[i], false);
      if (first.size() == 1 && second.size() == 1) {
        pairs.push_back({first[0], second[0]});
      }
    }
  }
  std::vector<std::size_t> firsts;
  Ends chosen{};
  for (const Ends& pair : pairs) {
    if (std::ranges::none_of(
            pairs, [&](Ends other) { return gives_way_to(name(pair[0]), name(other[0])); })) {
      firsts.push_back(pair[0]);
      chosen = pair;
    }
  }
  if (firsts.empty()) {
    return {require(roles[0]), require(roles[1])};
  }
  if (firsts.size() > 1) {
    refuse_several(roles[0], firsts);
  }
  take(chosen[0], roles[0].meaning);
  take(chosen[1], roles[1].meaning);
  return chosen;
}

void Columns::take(std::size_t column, const std::string& meaning) {
  if (meanings_[column].empty()) {
    meanings_[column] = meaning;
    taken_.push_back(column);
  }
}

std::vector<std::string> Columns::first_cells(const std::vector<std::size_t>& columns) const {
  std::vector<std::string> cells;
  scan_while(table_, columns, [&](const Batch& batch) {
    for (std::size_t i = 0; i < columns.size() && batch.size() > 0; ++i) {
      cells.push_back(batch.text(i, 0));
    }
    return false;
  });
  return cells;
}

std::set<std::string> Columns::different_texts(std::size_t column) const {
  std::set<std::string> texts;
  const auto read = [&](const Batch& batch, std::size_t /*thread*/) {
    for (std::size_t row = 0; row < batch.size(); ++row) {
      texts.insert(batch.text(0, row));
    }
  };
  table_.scan({.columns = {column}, .visit = read});
  texts.erase("");
  return texts;
}

std::string Columns::describe() const {
  const auto roles = collect<std::string>(taken_, [&](std::size_t column) {
    return fmt::format("{} in '{}'", meanings_[column], name(column));
  });
  auto unused = collect<std::string>(left(), [&](std::size_t column) { return name(column); });
  std::erase_if(unused, [](const std::string& one) { return one.empty() || one == "frame_index"; });
  return fmt::format("{}{}{}", fmt::join(roles, ", "),
                     unused.empty() ? "" : "; not used: ", quote_some(unused, names_to_show));
}

}  // namespace cityties::io
