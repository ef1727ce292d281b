#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "cityties/context.hpp"
#include "io/output.hpp"

namespace cityties::io {

/// Builds rows of CSV.
class CsvText {
 public:
  /// Quoted where needed. Text that a spreadsheet would run as a formula gets a leading apostrophe.
  CsvText& text(std::string_view text);

  /// With every digit that it takes to read the same number back. Blank unless finite.
  CsvText& number(double number);

  void end_row();

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

/// Writes what add_item makes of each index below `count`, in order, formatting on all threads.
/// An item is about `cells` cells.
void write_csv(const Context& context, OutputFile& file, std::size_t count, std::size_t cells,
               const std::function<void(std::size_t, CsvText&)>& add_item);

}  // namespace cityties::io
