#include "io/csv_writer.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cmath>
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

}  // namespace

CsvText& CsvText::text(std::string_view text) {
  const std::string_view quote =
      text.find_first_of(",;\t\"\r\n") == std::string_view::npos ? "" : "\"";
  bytes_ += quote;
  if (looks_like_formula(text)) {
    bytes_ += '\'';
  }
  for (const char byte : text) {
    bytes_.append(byte == '"' ? 2 : 1, byte);
  }
  bytes_ += quote;
  bytes_ += ',';
  return *this;
}

CsvText& CsvText::number(double number) {
  if (std::isfinite(number)) {
    std::array<char, 32> digits{};
    bytes_.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number));
  }
  bytes_ += ',';
  return *this;
}

void CsvText::end_row() {
  bytes_.back() = '\n';
}

void write_csv(const Context& context, OutputFile& file, std::size_t count, std::size_t cells,
               const std::function<void(std::size_t, CsvText&)>& add_item) {
  const int threads = thread_count(context);
  const std::size_t chunk = std::max<std::size_t>(1, 8192 / std::max<std::size_t>(cells, 1));
  const std::size_t round = 8 * chunk * threads;
  for (std::size_t first = 0; first < count; first += round) {
    const std::size_t items = std::min(round, count - first);
    std::vector<CsvText> texts((items + chunk - 1) / chunk);
    parallel_chunks(threads, items, chunk, [&](std::size_t begin, std::size_t end, std::size_t) {
      CsvText text;
      for (std::size_t item = begin; item < end; ++item) {
        add_item(first + item, text);
      }
      texts[begin / chunk] = std::move(text);
    });
    for (const CsvText& text : texts) {
      file.write(text.bytes());
    }
  }
}

}  // namespace cityties::io
