#include "io/readers/link_directions.hpp"

#include <boost/unordered/unordered_flat_set.hpp>

#include <algorithm>
#include <utility>

#include "core/doubts.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/text.hpp"
#include "core/vectors.hpp"
#include "io/formats/numbers.hpp"
#include "io/readers/roles.hpp"

namespace cityties::io {
namespace {

bool is_one_of(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words, ' '), word) > 0;
}

/// As OSMnx, OpenStreetMap, GMNS and PostgreSQL write it.
std::optional<bool> parse_truth(const std::string& text) {
  const std::string word = lowercase(as_plain_number(text));
  if (is_one_of(word, "true yes y 1") || text == "t") {
    return true;
  }
  return is_one_of(word, "false no n 0") || text == "f" ? std::optional(false) : std::nullopt;
}

bool is_oneway(std::string_view name) {
  return plain_name(name).ends_with("oneway");
}

/// A timetable's "Northbound" or "inbound" names the direction that its row has already.
bool is_heading(const std::string& text) {
  const std::string word = lowercase(text);
  return word.ends_with("bound") || is_one_of(word, "north south east west up down inner outer");
}

}  // namespace

LinkDirections::LinkDirections(Columns& columns, bool two_way)
    : columns_(columns), two_way_(two_way), column_(columns.find(roles::direction())) {
  if (column_ && is_oneway(columns.name(*column_))) {
    street_kinds_ = columns.matches({"kinds of street", {"junction highway"}});
  }
}

std::vector<std::size_t> LinkDirections::columns_to_read() const {
  std::vector<std::size_t> columns = street_kinds_;
  std::ranges::copy(if_present(column_), std::back_inserter(columns));
  return columns;
}

std::optional<std::size_t> LinkDirections::find_unread_column() const {
  for (const std::size_t column : columns_.left()) {
    const std::string& name = columns_.name(column);
    if (has_word(name, "direction directions dir way ways oneway twoway bidirectional directed") &&
        measure_in_name(name) != Measure::identifier &&
        !std::ranges::all_of(columns_.different_texts(column), is_heading)) {
      return column;
    }
  }
  return std::nullopt;
}

std::vector<std::optional<LinkDirections::Direction>> LinkDirections::parse(
    std::size_t column, std::span<const std::string> texts) const {
  const std::string& name = columns_.name(column);
  const bool true_is_one_way = is_oneway(name) || plain_name(name).ends_with("directed");
  // Geofabrik writes B for both ways, F for forward and T for backward. With nothing to show that,
  // T and F could as well be true and false.
  const bool is_geofabrik =
      is_oneway(name) && (std::ranges::count(texts, "B") > 0 || columns_.has({"", {"fclass"}}));
  return collect<std::optional<Direction>>(
      texts, [&](const std::string& text) -> std::optional<Direction> {
        if (is_geofabrik && (text == "B" || text == "F")) {
          return text == "B" ? Direction::both : Direction::forward;
        }
        if ((is_geofabrik && text == "T") ||
            (true_is_one_way && is_one_of(lowercase(text), "-1 -1.0 reverse"))) {
          return Direction::backward;
        }
        const std::optional<bool> truth = parse_truth(is_oneway(name) ? text : lowercase(text));
        if (!truth) {
          return std::nullopt;
        }
        return *truth == true_is_one_way ? Direction::forward : Direction::both;
      });
}

std::vector<LinkDirections::Direction> LinkDirections::read(const Records& records,
                                                            std::size_t column) const {
  const CodedColumn& cells = records.coded(column);
  const std::vector<std::optional<Direction>> parsed = parse(column, cells.texts);
  // OpenStreetMap leaves two-way streets unmarked, and also the kinds that are one-way as a rule.
  const bool blanks_are_known = two_way_ || (is_oneway(columns_.name(column)) &&
                                             !std::ranges::all_of(cells.texts, means_missing));
  const auto is_one_way_as_a_rule = [&](std::size_t row) {
    return std::ranges::any_of(street_kinds_, [&](std::size_t kind_column) {
      const CodedColumn& kinds = records.coded(kind_column);
      const std::string& kind = kinds.texts[kinds.codes[row]];
      return kind == "roundabout" || kind == "circular" || kind == "motorway";
    });
  };
  return collect<Direction>(indices_below(records.size()), [&](std::size_t row) {
    if (const std::optional<Direction> direction = parsed[cells.codes[row]]) {
      return *direction;
    }
    const std::string& text = cells.texts[cells.codes[row]];
    if (!blanks_are_known || !means_missing(text)) {
      refuse(
          "{}: '{}' does not say whether the link is one-way. Write true or false; or remove the "
          "column and add `two_way`, if every link runs both ways.",
          records.describe_cell(column, row), text);
    }
    return is_one_way_as_a_rule(row) ? Direction::forward : Direction::both;
  });
}

void LinkDirections::question_unread_columns(const Context& context, bool added_ways_back) const {
  const std::string file = columns_.table().file().string();
  for (const std::size_t column : columns_.left()) {
    if (has_word(columns_.name(column), "reverse return backward ba tf")) {
      question(
          context, Doubt::one_way,
          fmt::format("{}: column '{}' seems to be about the way back, and is not read.", file,
                      columns_.name(column)),
          "Give each direction that can be travelled a row of its own, and remove the column.");
    }
  }
  const std::optional unread = added_ways_back && !column_ ? find_unread_column() : std::nullopt;
  if (unread && columns_.different_texts(*unread).size() > 1) {
    question(context, Doubt::one_way,
             fmt::format("{}: `two_way` makes every link run both ways, but column '{}' may say "
                         "that some do not.",
                         file, columns_.name(*unread)),
             "Replace it with a column 'oneway' of true and false.");
  }
}

void LinkDirections::apply(const Context& context, const Records& records, bool lists_each_once,
                           std::vector<Link>& links) const {
  const std::vector<Direction> directions =
      column_ ? read(records, *column_)
              : std::vector(records.size(), two_way_ ? Direction::both : Direction::forward);
  boost::unordered_flat_set<std::pair<std::uint32_t, std::uint32_t>> listed;
  for (std::size_t row = 0; row < directions.size() && !lists_each_once; ++row) {
    if (directions[row] == Direction::both) {
      listed.emplace(links[row].from, links[row].to);
    }
  }
  for (std::size_t row = 0; row < directions.size(); ++row) {
    const Link back{links[row].to, links[row].from, links[row].seconds};
    if (directions[row] == Direction::backward) {
      links[row] = back;
    } else if (directions[row] == Direction::both && !listed.contains({back.from, back.to})) {
      links.push_back(back);
    }
  }
  question_unread_columns(context, links.size() > records.size());
  if (const std::size_t one_way = records.size() - std::ranges::count(directions, Direction::both);
      two_way_ && column_ && one_way > 0) {
    warn(context, fmt::format("{}: {} links stay one-way, as column '{}' says. `two_way` holds for "
                              "files that have no such column.",
                              columns_.table().file().string(), one_way, columns_.name(*column_)));
  }
}

}  // namespace cityties::io
