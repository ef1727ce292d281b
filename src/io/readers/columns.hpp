#pragma once

// The one place that decides what a column means. A column takes a role because the user names it,
// because its whole name is a documented one, or because it is the only one left and is not named
// as another quantity. Where two readings remain, the user is asked. roles.hpp has the names.

#include <array>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "io/formats/table.hpp"
#include "io/readers/column_names.hpp"

namespace cityties::io {

/// Something that a reader wants from a column.
struct Role {
  /// For messages: "population".
  std::string meaning;
  /// Groups of documented names, each parted by spaces. A later group counts only if no earlier one
  /// has a match. A final # stands for any digits.
  std::vector<std::string> names{};
  /// The option that names the column, if there is one, and the name given through it.
  std::string option{};
  std::string given{};
  /// If set, the only column left may take the role, unless it is named as another measure.
  std::optional<Measure> measure{};
  /// Set for a role that a table may lack and the user may waive with "none". If no column takes
  /// it, one is refused whose name holds any of these words, or whose first cell passes this test.
  std::string suspect_words{};
  bool (*is_suspect_cell)(std::string_view name, std::string_view cell) = nullptr;
};

/// What an option calls a first column that has no name, such as the index of pandas or R.
inline constexpr std::string_view unnamed_column = "unnamed";

/// The two ends of a row. Their first groups of names correspond, as "from" does to "to".
using EndRoles = std::array<Role, 2>;
using Ends = std::array<std::size_t, 2>;

/// Tells a table's header from any titles above it by these roles' names.
TableOptions options_for(std::initializer_list<Role> roles, DecimalMark decimal_mark);

/// The columns of one table, and the roles that they have taken so far.
class Columns {
 public:
  explicit Columns(Table& table) : table_(table), meanings_(table.header().size()) {}

  [[nodiscard]] Table& table() const { return table_; }
  [[nodiscard]] const std::string& name(std::size_t column) const {
    return table_.header()[column];
  }

  /// The columns that have the name given for the role, or else its best documented names, in the
  /// order of those. Nothing is taken or refused.
  [[nodiscard]] std::vector<std::size_t> matches(const Role& role) const;
  [[nodiscard]] bool has(const Role& role) const { return !matches(role).empty(); }

  /// None if no column takes the role. A name that is given must be there. Ask for optional roles
  /// and those with a measure last, as they depend on which columns are left.
  std::optional<std::size_t> find(const Role& role);

  /// As find, but the column must be there.
  std::size_t require(const Role& role);
  Ends require(const EndRoles& roles);

  void take(std::size_t column, const std::string& meaning);

  /// Those that have no role, apart from any that the format added.
  [[nodiscard]] std::vector<std::size_t> left() const;

  /// The cells of the first row; none if there are no rows.
  [[nodiscard]] std::vector<std::string> first_cells(const std::vector<std::size_t>& columns) const;

  /// The different texts in a column that has few, without blanks.
  [[nodiscard]] std::set<std::string> different_texts(std::size_t column) const;

  /// "origin in 'from', destination in 'to'; not used: 'note'"
  [[nodiscard]] std::string describe() const;

  /// Refuses, naming the columns that could each take the role.
  [[noreturn]] void refuse_several(const Role& role, std::span<const std::size_t> columns) const;

 private:
  [[nodiscard]] std::vector<std::size_t> named(std::string_view names, bool less_unit) const;
  [[nodiscard]] std::vector<std::size_t> left_for(Measure measure) const;
  [[nodiscard]] bool hold_the_same(const std::vector<std::size_t>& columns) const;
  void refuse_suspects(const Role& role) const;

  Table& table_;
  /// [column]; empty if it has no role.
  std::vector<std::string> meanings_;
  std::vector<std::size_t> taken_;
};

}  // namespace cityties::io
