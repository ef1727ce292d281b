#include "io/csv_table.hpp"

#include <arrow/util/utf8.h>

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <string_view>

#include "core/parallel.hpp"
#include "core/refuse.hpp"
#include "io/csv_batch.hpp"

namespace cityties::io {
namespace {

/// Small enough for a block and its parsed copy to stay in a core's own cache.
constexpr std::size_t block_bytes = std::size_t{128} << 10;

void require_utf8(std::string_view text, const Input& file, std::size_t row) {
  static std::once_flag initialised;
  std::call_once(initialised, arrow::util::InitializeUTF8);
  const auto is_valid = [](std::string_view part) {
    return arrow::util::ValidateUTF8(part) && part.find('\0') == std::string_view::npos;
  };
  if (is_valid(text)) {
    return;
  }
  for (; is_valid(text.substr(0, text.find('\n'))); ++row) {
    text.remove_prefix(text.find('\n') + 1);
  }
  refuse("{}, row {}: the text is not UTF-8. Save the file again as \"CSV UTF-8\".", file.string(),
         row);
}

std::size_t count_lines(std::string_view text) {
  const char line_end = text.find('\n') != std::string_view::npos ? '\n' : '\r';
  constexpr std::size_t piece_size = 224;  // a byte can hold its count, so the loop is vectorised
  std::size_t lines = 0;
  for (std::size_t offset = 0; offset < text.size(); offset += piece_size) {
    std::uint8_t count = 0;
    for (const char byte : text.substr(offset, piece_size)) {
      count += byte == line_end ? 1 : 0;
    }
    lines += count;
  }
  return lines;
}

}  // namespace

CsvTable::CsvTable(const Input& file, TextBlocks blocks, const TableHints& hints,
                   std::vector<Outline> outlines)
    : Table(file), blocks_(std::move(blocks)), outlines_(std::move(outlines)) {
  constexpr std::size_t head_lines = 4;
  std::string block;
  while (count_lines(head_) < head_lines && blocks_.next(block, block_bytes)) {
    head_ += block;
  }
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (head_.starts_with(byte_order_mark)) {
    head_.erase(0, byte_order_mark.size());
  }
  require_utf8(head_, file, 1);
  layout_ = find_layout(head_, hints, file);
}

void CsvTable::read_header_as_data() {
  layout_.body_offset = layout_.header_offset;
  --layout_.header_row;
  for (std::size_t column = 0; column < layout_.header.size(); ++column) {
    layout_.header[column] = std::to_string(column + 1);
  }
}

void CsvTable::scan(const Scan& scan) {
  head_.erase(0, layout_.body_offset);
  if (scan.threads == 1) {
    scan_in_order(scan);
  } else {
    scan_in_parallel(scan);
  }
}

void CsvTable::scan_in_order(const Scan& scan) {
  CsvBatch batch(*this, scan.columns);
  std::size_t row = layout_.header_row + 1;
  std::string text = std::move(head_);
  std::string block;
  for (bool more = true; more;) {
    // Text that is left over ends inside a quoted cell; asking for as much again keeps time linear.
    more = blocks_.next(block, std::max(block_bytes, text.size()));
    require_utf8(block, file(), row + count_lines(text));
    text += block;
    std::string_view rest = text;
    while (batch.parse(rest, row, /*is_final=*/!more)) {
      scan.visit(batch, 0);
    }
    text.erase(0, text.size() - rest.size());
    if (scan.progress) {
      scan.progress(blocks_.share_read());
    }
  }
}

void CsvTable::scan_in_parallel(const Scan& scan) {
  std::mutex reading;
  std::size_t next_row = layout_.header_row + 1;
  bool failed = false;
  // Gives the row number of the block's first line, or 0 when there is no more to read.
  const auto take_block = [&](std::string& block) -> std::size_t {
    const std::scoped_lock lock(reading);
    if (!head_.empty()) {
      block = std::exchange(head_, {});
    } else if (failed || !blocks_.next(block, block_bytes)) {
      return 0;
    }
    if (scan.progress) {
      scan.progress(blocks_.share_read());
    }
    return std::exchange(next_row, next_row + count_lines(block));
  };
  parallel_for(scan.threads, scan.threads, [&](std::size_t /*index*/, std::size_t thread) {
    CsvBatch batch(*this, scan.columns);
    std::string block;
    try {
      for (std::size_t row = take_block(block); row != 0; row = take_block(block)) {
        require_utf8(block, file(), row);
        for (std::string_view rest = block; batch.parse(rest, row, /*is_final=*/true);) {
          scan.visit(batch, thread);
        }
      }
    } catch (...) {
      const std::scoped_lock lock(reading);
      failed = true;
      throw;
    }
  });
}

}  // namespace cityties::io
