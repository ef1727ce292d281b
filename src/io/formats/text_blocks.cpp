#include "io/formats/text_blocks.hpp"

#include <arrow/buffer.h>
#include <arrow/csv/chunker.h>

#include <algorithm>
#include <cstdint>

#include "core/refuse.hpp"

namespace cityties::io {
namespace {

/// Small enough for a block and its parsed copy to stay in a core's own cache.
constexpr std::size_t block_bytes = std::size_t{128} << 10;
constexpr std::size_t longest_row = std::size_t{64} << 20;

[[noreturn]] void refuse_open_quote(const Input& file, std::string_view row) {
  refuse("{}: the row that starts '{}' opens a quote that is never closed. Close or remove it.",
         file.string(), row.substr(0, std::min(row.find_first_of("\r\n"), std::size_t{60})));
}

}  // namespace

std::size_t count_bytes(std::string_view text, char wanted) {
  constexpr std::size_t piece_size = 224;  // a byte can hold its count, so the loop is vectorised
  std::size_t total = 0;
  for (std::size_t offset = 0; offset < text.size(); offset += piece_size) {
    std::uint8_t count = 0;
    for (const char byte : text.substr(offset, piece_size)) {
      count += byte == wanted ? 1 : 0;
    }
    total += count;
  }
  return total;
}

std::size_t whole_rows_of(std::string_view text, char delimiter) {
  // A carriage return at the very end may yet be half of a CRLF.
  text.remove_suffix(text.ends_with('\r') ? 1 : 0);
  const std::string_view lines = text.substr(0, text.find_last_of("\r\n") + 1);
  // Quotes come in pairs, so Arrow need follow them cell by cell only if their number is odd.
  if (lines.find('"') == std::string_view::npos || count_bytes(lines, '"') % 2 == 0) {
    return lines.size();
  }
  arrow::csv::ParseOptions options;
  options.delimiter = delimiter;
  options.newlines_in_values = true;
  std::shared_ptr<arrow::Buffer> whole;
  std::shared_ptr<arrow::Buffer> partial;
  const arrow::Status status = arrow::csv::MakeChunker(options)->Process(
      std::make_shared<arrow::Buffer>(lines), &whole, &partial);
  return status.ok() ? whole->size() : 0;
}

TextBlocks::TextBlocks(const Source& source, std::size_t offset, char delimiter)
    : file_(source.input), bytes_(open_bytes(source)), delimiter_(delimiter) {
  std::string skipped(offset, '\0');
  bytes_->read(skipped.data(), offset);
}

bool TextBlocks::next(std::string& block) {
  if (at_end_) {
    return false;
  }
  std::size_t size = rest_.size();
  block.replace(0, size, rest_);
  std::size_t whole_rows = 0;
  while (whole_rows == 0) {
    if (size > longest_row) {
      refuse("{} has a row of over {} MB. Check that it is a table, and that its quotes close.",
             file_.string(), longest_row >> 20);
    }
    // Asking for as much again keeps the time linear in a long row.
    const std::size_t wanted = std::max(block_bytes, size);
    block.resize(size + wanted);
    const std::size_t read = bytes_->read(&block[size], wanted);
    size += read;
    if (read < wanted) {
      at_end_ = true;
      block.resize(size);
      if (const std::size_t whole = whole_rows_of(block + '\n', delimiter_); whole < size) {
        refuse_open_quote(file_, std::string_view(block).substr(whole));
      }
      return true;
    }
    whole_rows = whole_rows_of({block.data(), size - tail_bytes}, delimiter_);
  }
  rest_.assign(block, whole_rows, size - whole_rows);
  block.resize(whole_rows);
  return true;
}

}  // namespace cityties::io
