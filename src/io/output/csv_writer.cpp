#include "io/output/csv_writer.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/parallel.hpp"
#include "core/resources.hpp"

namespace cityties::io {
namespace {

bool looks_like_formula(std::string_view text) {
  const bool is_negative_number =
      text.size() > 1 && text.front() == '-' &&
      text.find_first_not_of("0123456789.", 1) == std::string_view::npos;
  return text.substr(0, 1).find_first_of("=+-@\t\r") == 0 && !is_negative_number;
}

void add_cell(std::string_view text, std::string& row) {
  const bool is_quoted = std::ranges::any_of(text, [](char byte) {
    return byte == ',' || byte == ';' || byte == '"' || byte == '\t' || byte == '\r' ||
           byte == '\n';
  });
  row.append(is_quoted ? 1 : 0, '"');
  row.append(looks_like_formula(text) ? 1 : 0, '\'');
  if (is_quoted) {
    for (const char byte : text) {
      row.append(byte == '"' ? 2 : 1, byte);
    }
    row += '"';
  } else {
    row += text;
  }
  row += ',';
}

void add_cell(double number, std::string& row) {
  append_number(number, row);
  row += ',';
}

void end_row(std::string& row) {
  row.back() = '\n';
}

}  // namespace

bool append_number(double number, std::string& text) {
  if (!std::isfinite(number)) {
    return false;
  }
  std::array<char, 32> digits;
  const bool is_whole = std::abs(number) < 1e15 && number == std::floor(number);
  text.append(digits.data(), is_whole ? fmt::format_to(digits.data(), FMT_COMPILE("{}"),
                                                       static_cast<std::int64_t>(number))
                                      : fmt::format_to(digits.data(), FMT_COMPILE("{}"), number));
  return true;
}

void write_items(const Context& context, OutputFile& file, std::size_t count, std::size_t cells,
                 const std::function<void(std::size_t, std::string&)>& add_item) {
  const int threads = thread_count(context);
  const std::size_t chunk = std::max<std::size_t>(1, 8192 / std::max<std::size_t>(cells, 1));
  std::vector<std::string> texts(std::size_t{4} * threads);
  for (std::size_t first = 0; first < count; first += chunk * texts.size()) {
    const std::size_t items = std::min(chunk * texts.size(), count - first);
    parallel_chunks(threads, items, chunk, [&](std::size_t begin, std::size_t end, std::size_t) {
      std::string text =
          std::move(texts[begin / chunk]);  // keeps threads off each other's cache lines
      for (std::size_t item = begin; item < end; ++item) {
        add_item(first + item, text);
      }
      texts[begin / chunk] = std::move(text);
    });
    for (std::string& text : texts) {
      file.write(text);
      text.clear();
    }
  }
}

void write_csv(const Context& context, OutputFile& file, const DataTable& table) {
  std::string header;
  for (const DataTable::Column& column : table.columns) {
    add_cell(column.name, header);
  }
  end_row(header);
  file.write(header);
  write_items(context, file, table.rows(), table.columns.size(),
              [&](std::size_t row, std::string& text) {
                for (const DataTable::Column& column : table.columns) {
                  if (column.texts.empty()) {
                    add_cell(column.numbers[row], text);
                  } else {
                    add_cell(column.texts[row], text);
                  }
                }
                end_row(text);
              });
}

MatrixSink start_csv_matrix(const Context& context, OutputFile& file,
                            std::span<const std::string> ids) {
  std::string header = "id,";
  for (const std::string& id : ids) {
    add_cell(id, header);
  }
  end_row(header);
  file.write(header);
  return [&context, &file, ids](std::size_t first_row, std::span<const double> values) {
    const std::size_t width = ids.size();
    write_items(context, file, values.size() / width, width,
                [&](std::size_t row, std::string& text) {
                  add_cell(ids[first_row + row], text);
                  for (const double value : values.subspan(row * width, width)) {
                    add_cell(value, text);
                  }
                  end_row(text);
                });
  };
}

}  // namespace cityties::io
