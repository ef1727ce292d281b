// The cells of an .xlsx sheet, through GDAL's zip reader and XML parser. GDAL's own driver for the
// format drops a row that has a cell far to the right, and gives a duration as a fraction of a day
// with nothing to say so.

#include <cpl_minixml.h>
#include <fmt/chrono.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <map>

#include "core/refuse.hpp"
#include "core/text.hpp"
#include "io/formats/gdal/gdal.hpp"
#include "io/formats/names.hpp"

namespace cityties::io::gdal {
namespace {

constexpr std::size_t most_part_bytes = 1'000'000'000;
constexpr std::size_t most_cells = 50'000'000;

/// Empty if the workbook has no such part.
std::string read_part(const Session& session, Source source, const std::string& name) {
  source.member = name;
  VSIStatBufL status;
  if (VSIStatL(path_of(source).c_str(), &status) != 0) {
    return {};
  }
  if (static_cast<std::size_t>(status.st_size) > most_part_bytes) {
    refuse("{} holds a sheet of over {} GB. Save it as CSV.", source.input.string(),
           most_part_bytes / 1'000'000'000);
  }
  GByte* bytes = nullptr;
  vsi_l_offset size = 0;
  session.require(VSIIngestFile(nullptr, path_of(source).c_str(), &bytes, &size, most_part_bytes) !=
                  0);
  const std::unique_ptr<GByte, VSIFreeReleaser> owner(bytes);
  return {reinterpret_cast<const char*>(bytes), size};
}

/// A nameless root above the elements of some XML, whose names lose their prefixes.
CPLXMLTreeCloser parse_xml(const Session& session, const std::string& text) {
  CPLXMLTreeCloser root(CPLCreateXMLNode(nullptr, CXT_Element, ""));
  if (!trim(text).empty()) {
    root->psChild = CPLParseXMLString(text.c_str());
    session.require(true);
    CPLStripXMLNamespace(root.get(), nullptr, /*bRecurse=*/1);
  }
  return root;
}

/// The elements called `name` in the element at `path`, which is of the form "a.b".
std::vector<const CPLXMLNode*> elements(const CPLXMLNode* root, const char* path,
                                        std::string_view name) {
  const CPLXMLNode* parent = *path == '\0' ? root : CPLGetXMLNode(root, path);
  std::vector<const CPLXMLNode*> found;
  for (const CPLXMLNode* node = parent != nullptr ? parent->psChild : nullptr; node != nullptr;
       node = node->psNext) {
    if (node->eType == CXT_Element && node->pszValue == name) {
      found.push_back(node);
    }
  }
  return found;
}

std::size_t whole_number(std::string_view text) {
  std::size_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

/// A text is in one piece, or in runs of different fonts.
std::string text_in(const CPLXMLNode* item) {
  std::string text = CPLGetXMLValue(item, "t", "");
  for (const CPLXMLNode* run : elements(item, "", "r")) {
    text += CPLGetXMLValue(run, "t", "");
  }
  return std::string(trim(text));
}

enum class ShownAs : std::uint8_t { number, date, clock };

/// By the letters of a format such as [hh]:mm:ss, apart from those in quotes and its colour.
ShownAs shown_by_code(std::string_view code) {
  std::string letters;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const bool is_elapsed_time = code.substr(at + 1, 1).find_first_of("hsHS") == 0 ||
                                 code.substr(at + 1, 2) == "mm" || code.substr(at + 1, 2) == "m]";
    if (code[at] == '"' || (code[at] == '[' && !is_elapsed_time)) {
      at = std::min(code.find(code[at] == '"' ? '"' : ']', at + 1), code.size());
    } else if (code[at] == '\\' || code[at] == '_' || code[at] == '*') {
      ++at;
    } else {
      letters += static_cast<char>(std::tolower(code[at]));
    }
  }
  if (letters.find_first_of("dy") != std::string::npos) {
    return ShownAs::date;
  }
  return letters.find_first_of("hms") != std::string::npos ? ShownAs::clock : ShownAs::number;
}

/// The formats that have a fixed number and no code in the file.
ShownAs shown_by_number(std::size_t format) {
  if ((format >= 18 && format <= 21) || (format >= 45 && format <= 47)) {
    return ShownAs::clock;
  }
  return format >= 14 && format <= 22 ? ShownAs::date : ShownAs::number;
}

/// "C7" is column 2, counting from 0, and row 7.
std::pair<std::size_t, std::size_t> parse_address(std::string_view address) {
  std::size_t column = 0;
  for (int letters = 0; letters < 3 && !address.empty() && address[0] >= 'A' && address[0] <= 'Z';
       ++letters) {
    column = 26 * column + (address[0] - 'A' + 1);
    address.remove_prefix(1);
  }
  return {std::max(column, 1UL) - 1, whole_number(address)};
}

class Workbook {
 public:
  Workbook(const Session& session, const Source& source) : session_(session), source_(source) {
    const CPLXMLTreeCloser book = parse_part("xl/workbook.xml");
    counts_from_1904_ =
        CPLTestBool(CPLGetXMLValue(book.get(), "workbook.workbookPr.date1904", "0"));
    const CPLXMLTreeCloser links = parse_part("xl/_rels/workbook.xml.rels");
    std::map<std::string, std::string> parts;
    for (const CPLXMLNode* link : elements(links.get(), "Relationships", "Relationship")) {
      const std::string target = CPLGetXMLValue(link, "Target", "");
      parts[CPLGetXMLValue(link, "Id", "")] =
          target.starts_with('/') ? target.substr(1) : "xl/" + target;
    }
    for (const CPLXMLNode* sheet : elements(book.get(), "workbook.sheets", "sheet")) {
      sheets.emplace_back(CPLGetXMLValue(sheet, "name", ""),
                          parts[CPLGetXMLValue(sheet, "id", "")]);
    }
    const CPLXMLTreeCloser texts = parse_part("xl/sharedStrings.xml");
    for (const CPLXMLNode* item : elements(texts.get(), "sst", "si")) {
      shared_texts_.push_back(text_in(item));
    }
    read_styles();
  }

  /// Each sheet's name, and the part of the archive that holds it.
  std::vector<std::pair<std::string, std::string>> sheets;

  /// The XML is parsed some rows at a time, as its tree is ten times its size.
  [[nodiscard]] std::vector<SheetRow> read_rows(const std::string& part) {
    const std::string xml = read_part(session_, source_, part);
    const std::size_t opening = xml.find("sheetData>");
    const std::size_t closing = xml.rfind("sheetData>");
    std::vector<SheetRow> rows;
    if (opening == closing) {
      session_.require(opening == std::string::npos && !xml.empty());
      return rows;
    }
    const std::size_t end = xml.rfind("</", closing);
    const std::string end_of_row = xml.substr(end, closing - end) + "row>";
    std::size_t number = 0;
    for (std::size_t at = xml.find('<', opening); at < end; at = xml.find('<', at)) {
      const std::size_t last_row = xml.find(end_of_row, at + (1 << 20));
      const std::size_t next = last_row < end ? last_row + end_of_row.size() : end;
      const CPLXMLTreeCloser some = parse_xml(session_, xml.substr(at, next - at));
      for (const CPLXMLNode* element : elements(some.get(), "", "row")) {
        number = std::max(whole_number(CPLGetXMLValue(element, "r", "")), number + 1);
        if (SheetRow row = read_row(element, number); !row.cells.empty()) {
          rows.push_back(std::move(row));
        }
      }
      at = next;
    }
    fill_merged_cells(xml, closing, rows);
    return rows;
  }

 private:
  [[nodiscard]] CPLXMLTreeCloser parse_part(const std::string& name) const {
    return parse_xml(session_, read_part(session_, source_, name));
  }

  void read_styles() {
    const CPLXMLTreeCloser styles = parse_part("xl/styles.xml");
    std::map<std::size_t, ShownAs> own_formats;
    for (const CPLXMLNode* format : elements(styles.get(), "styleSheet.numFmts", "numFmt")) {
      own_formats[whole_number(CPLGetXMLValue(format, "numFmtId", ""))] =
          shown_by_code(CPLGetXMLValue(format, "formatCode", ""));
    }
    for (const CPLXMLNode* style : elements(styles.get(), "styleSheet.cellXfs", "xf")) {
      const std::size_t format = whole_number(CPLGetXMLValue(style, "numFmtId", ""));
      styles_.push_back(own_formats.contains(format) ? own_formats[format]
                                                     : shown_by_number(format));
    }
  }

  [[nodiscard]] SheetRow read_row(const CPLXMLNode* element, std::size_t number) {
    SheetRow row{number};
    std::size_t next_column = 0;
    for (const CPLXMLNode* cell : elements(element, "", "c")) {
      const std::size_t column =
          std::max(parse_address(CPLGetXMLValue(cell, "r", "")).first, next_column);
      next_column = column + 1;
      if (SheetCell content = read_cell(cell); !content.text.empty()) {
        put(std::move(content), column, row);
      }
    }
    return row;
  }

  void put(SheetCell content, std::size_t column, SheetRow& row) {
    if (column >= row.cells.size()) {
      cells_ += column + 1 - row.cells.size();
      if (cells_ > most_cells) {
        refuse("{} has over {} cells. Save its table as CSV.", source_.input.string(), most_cells);
      }
      row.cells.resize(column + 1);
    }
    row.cells[column] = std::move(content);
  }

  [[nodiscard]] SheetCell read_cell(const CPLXMLNode* cell) const {
    const std::string_view type = CPLGetXMLValue(cell, "t", "n");
    const std::string value = CPLGetXMLValue(cell, "v", "");
    if (type == "inlineStr") {
      return {elements(cell, "", "is").empty() ? "" : text_in(CPLGetXMLNode(cell, "is"))};
    }
    // Programs such as openpyxl save a formula without working it out.
    if (value.empty() && type != "str" && !elements(cell, "", "f").empty()) {
      refuse("{}: the formula in {} has no saved value. Open and save it in a spreadsheet.",
             source_.input.string(), CPLGetXMLValue(cell, "r", "a cell"));
    }
    if (type == "s" && !value.empty()) {
      session_.require(whole_number(value) < shared_texts_.size());
      return {shared_texts_[whole_number(value)]};
    }
    if (type != "n" || value.empty()) {
      return {std::string(trim(value))};
    }
    const std::size_t style = whole_number(CPLGetXMLValue(cell, "s", ""));
    return show(CPLAtof(value.c_str()), style < styles_.size() ? styles_[style] : ShownAs::number);
  }

  /// Dates and durations are stored in days.
  [[nodiscard]] SheetCell show(double number, ShownAs shown) const {
    using namespace std::chrono;
    constexpr double most_days = 3e6;
    if (shown == ShownAs::number || !(std::abs(number) < most_days)) {
      return {fmt::to_string(number), true};
    }
    const seconds time(std::llround(number * 86'400));
    if (shown == ShownAs::clock) {
      const hh_mm_ss clock(time);
      return {fmt::format("{}:{:02}:{:02}", clock.hours().count(), clock.minutes().count(),
                          clock.seconds().count())};
    }
    const sys_days day_zero = counts_from_1904_ ? 1904y / January / 1 : 1899y / December / 30;
    const bool has_hour = time % days(1) != seconds::zero();
    return {fmt::format(fmt::runtime(has_hour ? "{:%F %T}" : "{:%F}"), day_zero + time)};
  }

  /// A name that is merged down a column, such as a city's, belongs to all those rows.
  void fill_merged_cells(const std::string& xml, std::size_t from, std::vector<SheetRow>& rows) {
    constexpr std::string_view tag = "mergeCell ref=\"";
    for (std::size_t at = xml.find(tag, from); at != std::string::npos;
         at = xml.find(tag, at + 1)) {
      const std::string_view range = std::string_view(xml).substr(at + tag.size(), 24);
      const auto [column, top] = parse_address(range);
      const std::size_t bottom = parse_address(range.substr(range.find(':') + 1)).second;
      const auto first = std::ranges::lower_bound(rows, top, {}, &SheetRow::number);
      if (first == rows.end() || first->number != top || column >= first->cells.size() ||
          first->cells[column].is_number) {
        continue;
      }
      for (auto row = first + 1; row != rows.end() && row->number <= bottom; ++row) {
        put(first->cells[column], column, *row);
      }
    }
  }

  const Session& session_;
  const Source& source_;
  bool counts_from_1904_ = false;
  std::vector<std::string> shared_texts_;
  /// [style]
  std::vector<ShownAs> styles_;
  std::size_t cells_ = 0;
};

}  // namespace

std::vector<SheetRow> read_sheet(const Session& session, const Source& source) {
  Workbook book(session, source);
  std::vector<std::string> names;
  std::vector<SheetRow> chosen;
  for (const auto& [name, part] : book.sheets) {
    if (name == source.part) {
      names = {name};
      chosen = book.read_rows(part);
      break;
    }
    // Workbooks often have blank sheets, which are no choice.
    if (!source.part.empty()) {
      names.push_back(name);
    } else if (std::vector<SheetRow> rows = book.read_rows(part); !rows.empty()) {
      names.push_back(name);
      chosen = std::move(rows);
    }
  }
  if (!names.empty() && (names.size() > 1 || (chosen.empty() && names[0] != source.part))) {
    refuse("{0} holds {1}. Choose one, as in {0}:{2}.", source.input.string(),
           quote_nearest(source.part, names), names[0]);
  }
  if (chosen.empty()) {
    refuse("{} has no rows. Check the export.", source.input.string());
  }
  return chosen;
}

}  // namespace cityties::io::gdal
