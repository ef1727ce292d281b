#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cityties/duration.hpp"
#include "io/table.hpp"

namespace cityties::io {

/// A name in lower case, with only its letters and digits: "From ID" and "from_id" are alike.
std::string plain_name(std::string_view name);

/// A column that a reader looks for.
struct WantedColumn {
  /// For messages: "population".
  std::string meaning;
  /// In order of preference.
  std::vector<std::string> usual_names;
  /// The option that names the column, if there is one, and the name given through it.
  std::string option{};
  std::string given_name{};
};

TableHints hints_for(std::initializer_list<WantedColumn> columns, DecimalMark decimal_mark);

/// Refuses if the name that was given is not there, or if two columns have the name.
std::optional<std::size_t> find_column(const Table& table, const WantedColumn& wanted);

/// As find_column, but the column must be there.
std::size_t require_column(const Table& table, const WantedColumn& wanted);

/// The unit that a name such as "duration_sec" or "Time (min)" ends with.
std::optional<Duration> unit_in_name(std::string_view name);

/// For notes: "minutes".
std::string unit_name(Duration unit);

}  // namespace cityties::io
