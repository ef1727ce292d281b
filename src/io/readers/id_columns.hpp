#pragma once

// Choosing a table's ids. Several columns may hold them: `id` beside `taz`, or row numbers beside
// `TAZ_ID`. That is a doubt only if another file fits more than one of them, so the others are kept
// until the table is joined to one.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cityties/files.hpp"
#include "io/readers/columns.hpp"
#include "io/readers/records.hpp"

namespace cityties::io {

struct ChosenIds {
  /// Its column is empty if the ids are the rows' numbers from 1.
  IdSource source{};
  std::vector<std::string> ids{};
  std::vector<IdColumn> others{};
};

class IdColumns {
 public:
  /// Ask once the table's other roles are taken. The name "none" chooses the rows' numbers.
  IdColumns(Columns& columns, Role role);

  /// To be read as text.
  [[nodiscard]] const std::vector<std::size_t>& candidates() const { return candidates_; }

  /// Refuses blank and repeated ids, and checks the rest.
  ChosenIds choose(const Context& context, const Records& records);

  /// Row numbers cannot stand in for a column that is named like ids and repeats one, as its rows
  /// may be parts of one zone, or the same zone in several years.
  void require_no_hidden_repeats(const Records& records, const ChosenIds& chosen) const;

  /// For a table that must have ids, and whose links use all or most of them. Refuses if another
  /// column holds the same ids in another order.
  ChosenIds require(const Context& context, const Records& records);

 private:
  [[nodiscard]] std::vector<IdColumn> other_ids(const Records& records, const ChosenIds& chosen,
                                                bool is_documented) const;

  Columns& columns_;
  Role role_;
  /// The documented ones come first.
  std::vector<std::size_t> candidates_;
  std::size_t documented_ = 0;
};

/// Whether the ids count up by 1 from 0 or 1.
bool are_row_numbers(std::span<const std::string> ids);

/// Whether the ids say no more than where each row is: they were made up, or are a program's own
/// count of the rows.
bool go_by_position(const IdSource& source, std::span<const std::string> ids);

/// For a file that is matched by position, though it has `labels`. Refuses if one of the zones'
/// other columns holds those in another order.
void require_one_order(const Zones& zones, const Input& file, std::span<const std::string> labels);

/// Refuses if `file` has all the ids of one of the zones' other columns too.
void require_one_reading(const Zones& zones, const Input& file,
                         const std::function<bool(const std::string& id)>& file_has);

}  // namespace cityties::io
