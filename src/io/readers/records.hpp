#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "io/formats/table.hpp"

namespace cityties::io {

/// A column of texts that repeat, each held once.
struct CodedColumn {
  std::vector<std::string> texts;
  /// [row]
  std::vector<std::uint32_t> codes;
};

/// Some columns of a table that is small enough to hold whole.
class Records {
 public:
  /// Columns are named by their positions in the table's header, here and in the methods.
  Records(Table& table, const std::vector<std::size_t>& text_columns,
          const std::vector<std::size_t>& number_columns,
          const std::vector<std::size_t>& coded_columns = {});

  /// Drops all other rows of the texts and numbers.
  void keep(std::span<const std::uint32_t> rows);

  void fill_blanks(std::size_t column, double number);

  [[nodiscard]] const Table& table() const { return table_; }
  [[nodiscard]] std::size_t size() const { return row_numbers_.size(); }
  [[nodiscard]] const std::vector<std::string>& texts(std::size_t column) const {
    return texts_[column];
  }
  [[nodiscard]] const std::vector<double>& numbers(std::size_t column) const {
    return numbers_[column];
  }

  [[nodiscard]] const CodedColumn& coded(std::size_t column) const { return coded_[column]; }

  /// For a column that was read as text or as codes.
  [[nodiscard]] IdSource source(std::size_t column) const {
    return {table_.file().string(), table_.header()[column], is_text_[column]};
  }

  /// As a spreadsheet would number it.
  [[nodiscard]] std::size_t row_number(std::size_t row) const { return row_numbers_[row]; }

  /// "zones.csv, row 7, column 'population'"
  [[nodiscard]] std::string describe_cell(std::size_t column, std::size_t row) const;

  /// The column's texts. Refuses if any is blank.
  [[nodiscard]] const std::vector<std::string>& filled_texts(std::size_t column) const;

  /// Refuses if any text is blank.
  [[nodiscard]] const CodedColumn& filled_codes(std::size_t column) const;

  /// Of a coded column: the position of each cell among some ids. Refuses, naming them, if any is
  /// blank or not there.
  [[nodiscard]] std::vector<std::uint32_t> positions(std::size_t column,
                                                     const IdIndex& index) const;

  /// Any text is a label, "NA" and "None" too. Blank cells get the label "(blank)".
  [[nodiscard]] Labels labels(std::size_t column) const;

  /// The column's numbers. Refuses if any is blank or infinite.
  [[nodiscard]] const std::vector<double>& finite_numbers(
      std::size_t column, std::string_view blank_remedy = usual_remedy) const;

  /// The column's texts. Refuses if any is blank or repeated.
  [[nodiscard]] const std::vector<std::string>& ids(std::size_t column) const;

  /// Refuses a text that is repeated, other than a blank. `further_remedy` is a sentence or empty.
  void require_distinct(std::size_t column, std::string_view further_remedy = {}) const;

  /// The column's numbers. Refuses if any is blank, infinite or negative.
  [[nodiscard]] const std::vector<double>& amounts(
      std::size_t column, std::string_view blank_remedy = usual_remedy) const;

 private:
  static constexpr std::string_view usual_remedy = "Give a finite number, or remove the row.";

  /// The place of the first cell that holds a coded column's text.
  [[nodiscard]] std::string describe_first_cell(std::size_t column, std::size_t code) const;

  const Table& table_;
  std::vector<std::size_t> row_numbers_;
  std::vector<std::vector<std::string>> texts_;
  std::vector<std::vector<double>> numbers_;
  std::vector<CodedColumn> coded_;
  /// By column and row number: what a cell of numbers says in place of one, such as "n/a".
  std::map<std::pair<std::size_t, std::size_t>, std::string> missing_words_;
  std::vector<bool> is_text_;
  std::vector<std::vector<std::string>> ordered_categories_;
};

/// The column as a list of one or of none, as Records takes it.
inline std::vector<std::size_t> if_present(std::optional<std::size_t> column) {
  return column ? std::vector{*column} : std::vector<std::size_t>();
}

}  // namespace cityties::io
