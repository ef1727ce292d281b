#pragma once

// Which way the links of a table run.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cityties/network.hpp"
#include "io/readers/columns.hpp"
#include "io/readers/records.hpp"

namespace cityties::io {

class LinkDirections {
 public:
  /// Takes the column of directions, if there is one. `two_way` holds only where there is none, and
  /// for its blanks.
  LinkDirections(Columns& columns, bool two_way);

  /// To be read as codes.
  [[nodiscard]] std::vector<std::size_t> columns_to_read() const;

  /// Whether the table or the user said which links run both ways.
  [[nodiscard]] bool are_stated() const { return two_way_ || column_; }

  /// A column that may say so too, in a way that we do not read. Ask once all roles are taken.
  [[nodiscard]] std::optional<std::size_t> find_unread_column() const;

  /// `links` has one for each record. Turns round those that run against their row, and adds the
  /// ways back. A way back that has a row of its own keeps that row's time, unless the table is
  /// known to list each street once.
  void apply(const Context& context, const Records& records, bool lists_each_once,
             std::vector<Link>& links) const;

 private:
  enum class Direction : std::uint8_t { forward, backward, both };

  [[nodiscard]] std::vector<std::optional<Direction>> parse(
      std::size_t column, std::span<const std::string> texts) const;
  [[nodiscard]] std::vector<Direction> read(const Records& records, std::size_t column) const;
  void question_unread_columns(const Context& context, bool added_ways_back) const;

  const Columns& columns_;
  bool two_way_;
  std::optional<std::size_t> column_;
  /// OpenStreetMap's `junction` and `highway`, which tell what a blank `oneway` means.
  std::vector<std::size_t> street_kinds_;
};

}  // namespace cityties::io
