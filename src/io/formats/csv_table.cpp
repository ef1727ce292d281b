#include "io/formats/csv_table.hpp"

#include <arrow/util/utf8.h>

#include <algorithm>
#include <mutex>
#include <string_view>
#include <utility>

#include "core/parallel.hpp"
#include "core/refuse.hpp"
#include "io/formats/csv_batch.hpp"
#include "io/formats/text_blocks.hpp"
#include "io/formats/text_rows.hpp"

namespace cityties::io {
namespace {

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
  return count_bytes(text, text.find('\n') != std::string_view::npos ? '\n' : '\r');
}

/// The file's first lines: enough of them to show its layout, however wide they are.
std::string read_head(const Source& source) {
  constexpr std::size_t least_lines = 8;
  constexpr std::size_t most_bytes = std::size_t{256} << 20;
  const auto bytes = open_bytes(source);
  std::string head;
  while (count_lines(head) < least_lines && head.size() < most_bytes) {
    const std::size_t size = head.size();
    const std::size_t wanted = std::max(size, std::size_t{128} << 10);
    head.resize(size + wanted);
    if (const std::size_t read = bytes->read(&head[size], wanted); read < wanted) {
      return head.substr(0, size + read);
    }
  }
  if (count_lines(head) == 0) {
    refuse("{} has a line of over {} MB. Check that it is a table.", source.input.string(),
           most_bytes >> 20);
  }
  return head.substr(0, head.find_last_of("\r\n") + 1);
}

}  // namespace

CsvTable::CsvTable(const Context& context, Source source, const TableOptions& options)
    : Table(source.input, options), context_(context), source_(std::move(source)) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  const std::string head = read_head(source_);
  require_utf8(head, file(), 1);
  mark_bytes_ = head.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
  layout_ = find_layout(std::string_view(head).substr(mark_bytes_), options, file());
  note_passed_over(context, file(), layout_.rows_passed_over, "above");
}

void CsvTable::read_header_as_data() {
  layout_.body_start = layout_.header_start;
  layout_.header = numbered_columns(layout_.header.size());
}

void CsvTable::scan(const Scan& scan) {
  TextBlocks blocks(source_, mark_bytes_ + layout_.body_start.offset, layout_.delimiter);
  std::mutex reading;
  std::size_t next_row = layout_.body_start.number;
  std::size_t footnotes = 0;
  bool failed = false;
  // Gives the number of the block's first row, or 0 when there is no more to read.
  const auto take_block = [&](std::string& block) -> std::size_t {
    const std::scoped_lock lock(reading);
    if (failed || !blocks.next(block)) {
      return 0;
    }
    if (blocks.at_end()) {
      footnotes = remove_footnotes(block, layout_);
    }
    if (scan.progress) {
      scan.progress(blocks.share_read());
    }
    return std::exchange(next_row, next_row + count_lines(block));
  };
  parallel_for(scan.threads, scan.threads, [&](std::size_t /*index*/, std::size_t thread) {
    CsvBatch batch(*this, scan.columns);
    std::string block;
    try {
      for (std::size_t row = take_block(block); row != 0; row = take_block(block)) {
        require_utf8(block, file(), row);
        for (std::string_view rest = block; batch.parse(rest, row);) {
          scan.visit(batch, thread);
        }
        // Line breaks in cells make the count of lines too high, which only one thread can mend.
        if (scan.threads == 1) {
          next_row = row;
        }
      }
    } catch (...) {
      const std::scoped_lock lock(reading);
      failed = true;
      throw;
    }
  });
  note_passed_over(context_, file(), footnotes, "below");
}

}  // namespace cityties::io
