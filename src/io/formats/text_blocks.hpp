#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "io/formats/source.hpp"

namespace cityties::io {

/// The length of the whole rows that delimited text starts with. A line break in a quoted cell ends
/// no row.
std::size_t whole_rows_of(std::string_view text, char delimiter);

/// How often a byte occurs.
std::size_t count_bytes(std::string_view text, char wanted);

/// Delimited text in blocks of whole rows, which can be parsed in any order.
class TextBlocks {
 public:
  /// The last block holds at least this much of the file's end, where footnotes are.
  static constexpr std::size_t tail_bytes = 4096;

  /// Starts `offset` bytes into the text.
  TextBlocks(const Source& source, std::size_t offset, char delimiter);

  /// Replaces `block` with the next one; false if there is none.
  bool next(std::string& block);

  [[nodiscard]] bool at_end() const { return at_end_; }
  [[nodiscard]] double share_read() const { return bytes_->share_read(); }

 private:
  Input file_;
  std::unique_ptr<ByteReader> bytes_;
  char delimiter_;
  /// What has been read past the last block.
  std::string rest_;
  bool at_end_ = false;
};

}  // namespace cityties::io
