#include "io/readers/id_columns.hpp"

#include <boost/unordered/unordered_flat_set.hpp>

#include <algorithm>

#include "core/refuse.hpp"
#include "core/vectors.hpp"
#include "io/readers/id_checks.hpp"
#include "io/readers/partial_scan.hpp"

namespace cityties::io {
namespace {

bool is_whole_number(std::string_view id) {
  return !id.empty() && id.find_first_not_of("0123456789") == std::string_view::npos;
}

bool could_be_ids(std::span<const std::string> texts) {
  boost::unordered_flat_set<std::string_view> seen;
  return std::ranges::all_of(
      texts, [&](const std::string& text) { return !text.empty() && seen.insert(text).second; });
}

/// Those of some columns that hold a different whole number in each of the records' rows. A column
/// is let go at its first repeat, as a census table may have a thousand.
std::vector<IdColumn> read_numberings(Table& table, const std::vector<std::size_t>& columns,
                                      const Records& records) {
  struct Numbering {
    std::vector<std::string> ids;
    boost::unordered_flat_set<std::string> seen;
  };
  std::vector<std::optional<Numbering>> found(columns.size(), Numbering());
  std::size_t next = 0;
  const auto read = [&](const Batch& batch) {
    for (std::size_t row = 0; row < batch.size(); ++row) {
      if (next == records.size() || batch.row_number(row) != records.row_number(next)) {
        continue;
      }
      ++next;
      for (std::size_t i = 0; i < columns.size(); ++i) {
        if (std::optional<Numbering>& numbering = found[i]) {
          const std::string& id = numbering->ids.emplace_back(batch.text(i, row));
          if (!is_whole_number(id) || !numbering->seen.insert(id).second) {
            numbering.reset();
          }
        }
      }
    }
    return std::ranges::any_of(found, [](const auto& numbering) { return numbering.has_value(); });
  };
  if (!columns.empty()) {
    scan_while(table, columns, read);
  }
  std::vector<IdColumn> numberings;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (std::optional<Numbering>& numbering = found[i]; numbering && next == records.size()) {
      numberings.push_back({table.header()[columns[i]], std::move(numbering->ids)});
    }
  }
  return numberings;
}

/// Among undocumented names: 0 for those that people give, 1 for a feature's or a frame's own
/// numbers, and 2 for row numbers that never stand for ids.
int rank_of(const std::string& name) {
  const std::string plain = plain_name(name);
  if (plain == "featureid" || plain == "frameindex" || plain == "objectid") {
    return 1;
  }
  return names_row_numbers(name) ? 2 : 0;
}

[[noreturn]] void refuse_two_readings(const Zones& zones, const Input& file,
                                      const std::string& one_reading, const IdColumn& other) {
  const bool is_unnamed = other.name.empty();
  refuse(
      "{} may know the zones of {} by {} or by {}, which differ. {}, or add `id_column=none` for "
      "the rows' numbers from 1.",
      file.string(), zones.file.string(), one_reading,
      is_unnamed ? "the column with no name" : fmt::format("'{}'", other.name),
      is_unnamed ? fmt::format("Choose that column with `id_column={}`", unnamed_column)
                 : "Name the column of ids with `id_column`");
}

}  // namespace

bool go_by_position(const IdSource& source, std::span<const std::string> ids) {
  return source.column.empty() || (rank_of(source.column) > 0 && are_row_numbers(ids));
}

bool are_row_numbers(std::span<const std::string> ids) {
  const std::size_t first = !ids.empty() && ids.front() == "0" ? 0 : 1;
  return std::ranges::all_of(
      ids, [&](const std::string& id) { return id == std::to_string(&id - ids.data() + first); });
}

IdColumns::IdColumns(Columns& columns, Role role) : columns_(columns), role_(std::move(role)) {
  if (role_.given == "none") {
    return;
  }
  candidates_ = role_.given.empty() ? columns.matches(role_) : std::vector{columns.require(role_)};
  documented_ = candidates_.size();
  if (documented_ > 1 && columns.name(candidates_[0]) == columns.name(candidates_[1])) {
    columns.refuse_several(role_, candidates_);
  }
  for (const std::size_t column :
       role_.given.empty() ? columns.left() : std::vector<std::size_t>()) {
    if (measure_in_name(columns.name(column)) == Measure::identifier &&
        std::ranges::count(candidates_, column) == 0) {
      candidates_.push_back(column);
    }
  }
  std::ranges::stable_sort(std::span(candidates_).subspan(documented_), {},
                           [&](std::size_t column) { return rank_of(columns.name(column)); });
}

ChosenIds IdColumns::choose(const Context& context, const Records& records) {
  const auto column = std::ranges::find_if(candidates_, [&](std::size_t candidate) {
    return documented_ > 0 ||
           (rank_of(columns_.name(candidate)) < 2 && could_be_ids(records.texts(candidate)));
  });
  ChosenIds chosen;
  if (column == candidates_.end()) {
    chosen.source.file = records.table().file().string();
    chosen.ids = collect<std::string>(indices_below(records.size()),
                                      [](std::size_t row) { return std::to_string(row + 1); });
  } else {
    columns_.take(*column, role_.meaning);
    chosen = {records.source(*column), records.ids(*column)};
    if (chosen.source.column.empty()) {
      chosen.source.column = unnamed_column;
    }
    check_ids(context, records.table().file(), chosen.ids);
  }
  if (role_.given.empty()) {
    chosen.others = other_ids(records, chosen, documented_ > 0);
  }
  return chosen;
}

std::vector<IdColumn> IdColumns::other_ids(const Records& records, const ChosenIds& chosen,
                                           bool is_documented) const {
  // A documented name is beyond doubt, unless it holds row numbers or stands beside another.
  const bool may_be_row_numbers = is_documented && are_row_numbers(chosen.ids);
  std::vector<IdColumn> others;
  for (std::size_t i = 0; i < candidates_.size(); ++i) {
    const std::string& name = columns_.name(candidates_[i]);
    const std::vector<std::string>& texts = records.texts(candidates_[i]);
    const bool competes =
        i < documented_ || !is_documented || (may_be_row_numbers && rank_of(name) == 0);
    if (competes && texts != chosen.ids && could_be_ids(texts)) {
      others.push_back({name, texts});
    }
  }
  // Only numbers can match another file by chance, and then a column of any name may be meant.
  if (!is_documented && std::ranges::all_of(chosen.ids, is_whole_number)) {
    std::vector<std::size_t> unknown = columns_.left();
    std::erase_if(unknown, [&](std::size_t column) {
      return measure_in_name(columns_.name(column)) != Measure::unknown;
    });
    for (IdColumn& numbering : read_numberings(columns_.table(), unknown, records)) {
      if (numbering.ids != chosen.ids) {
        others.push_back(std::move(numbering));
      }
    }
  }
  return others;
}

void IdColumns::require_no_hidden_repeats(const Records& records, const ChosenIds& chosen) const {
  if (!role_.given.empty() || !go_by_position(chosen.source, chosen.ids)) {
    return;
  }
  for (const std::size_t column : candidates_) {
    const std::vector<std::string>& texts = records.texts(column);
    // One code throughout is that of the region.
    const bool is_constant =
        texts.size() > 2 && std::ranges::count(texts, texts.front()) == std::ssize(texts);
    if (rank_of(columns_.name(column)) == 0 && !is_constant) {
      records.require_distinct(column,
                               "If each row is a zone of its own, name the column of ids with "
                               "`id_column`, or add `id_column=none` to number the rows.");
    }
  }
}

ChosenIds IdColumns::require(const Context& context, const Records& records) {
  ChosenIds chosen = choose(context, records);
  if (chosen.source.column.empty()) {
    columns_.require(role_);
  }
  for (const IdColumn& other : chosen.others) {
    const IdIndex index(chosen.ids, "");
    const auto is_known = [&](const std::string& id) { return index.find(id) != IdIndex::unknown; };
    if (std::ranges::all_of(other.ids, is_known)) {
      const std::vector<std::string>& header = records.table().header();
      const auto position = [&](const std::string& name) -> std::size_t {
        return std::ranges::find(header, name) - header.begin();
      };
      columns_.refuse_several(role_,
                              std::array{position(chosen.source.column), position(other.name)});
    }
  }
  return chosen;
}

void require_one_reading(const Zones& zones, const Input& file,
                         const std::function<bool(const std::string& id)>& file_has) {
  for (const IdColumn& other : zones.other_ids) {
    if (std::ranges::all_of(other.ids, file_has)) {
      refuse_two_readings(
          zones, file,
          zones.has_ids ? fmt::format("'{}'", zones.id_source.column) : "their rows' numbers",
          other);
    }
  }
}

void require_one_order(const Zones& zones, const Input& file, std::span<const std::string> labels) {
  const IdIndex index(labels, "");
  const auto is_label = [&](const std::string& id) { return index.find(id) != IdIndex::unknown; };
  for (const IdColumn& other : zones.other_ids) {
    if (std::ranges::all_of(other.ids, is_label) &&
        !std::ranges::is_sorted(other.ids, {},
                                [&](const std::string& id) { return index.find(id); })) {
      refuse_two_readings(zones, file, "their order", other);
    }
  }
}

}  // namespace cityties::io

std::vector<std::string> cityties::read_as_ids(const Input& table) {
  const Context context;
  const auto opened = io::open_table(context, table, {});
  return io::Records(*opened, {0}, {}).texts(0);
}
