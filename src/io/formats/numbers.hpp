#pragma once

// Numbers as spreadsheets in any country write them.

#include <cmath>
#include <optional>
#include <string_view>

#include "cityties/files.hpp"

namespace cityties::io {

/// Whether a cell is blank, or holds what R, pandas, SQL or a spreadsheet writes for a blank.
bool means_missing(std::string_view text);

/// Reads "1234.5" or "1,234.5" with a decimal point, and "1234,5" or "1.234,5" with a comma.
/// Spaces and apostrophes may group thousands too. A blank, "NA" or the like gives NaN.
std::optional<double> read_number(std::string_view text, DecimalMark mark);

/// Whether a text is a finite number with either decimal mark.
bool is_number(std::string_view text);

/// Whether a text is like 31:00 or 0:31:00.
bool is_clock_time(std::string_view text);

/// 5.8f stands for 5.8, not for 5.80000019, which a budget of 5.8 would leave out.
inline double as_written(float value) {
  const double on_grid = std::rint(value * 300.0) / 300;
  return static_cast<float>(on_grid) == value ? on_grid : value;
}

/// Collects what some cells show about the decimal mark in use.
class DecimalEvidence {
 public:
  void add(std::string_view text);

  [[nodiscard]] bool empty() const { return !point_ && !comma_; }

  /// DecimalMark::detect if the cells show neither mark, or both.
  [[nodiscard]] DecimalMark verdict() const;

 private:
  bool point_ = false;
  bool comma_ = false;
};

}  // namespace cityties::io
