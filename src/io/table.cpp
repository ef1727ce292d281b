#include "io/table.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "core/plugin.hpp"
#include "core/refuse.hpp"
#include "io/csv_table.hpp"
#include "io/geojson.hpp"
#include "io/gis.hpp"
#include "io/memory_table.hpp"
#include "io/parquet_table.hpp"

namespace cityties::io {

void Batch::positions(std::size_t column, const IdIndex& index,
                      std::vector<std::uint32_t>& found) const {
  found.resize(size());
  find_ids(column, index, found);
  const std::size_t first = std::ranges::find(found, IdIndex::unknown) - found.begin();
  if (first == found.size()) {
    return;
  }
  std::vector<std::string> strangers;
  for (std::size_t row = first; row < found.size() && strangers.size() < 4; ++row) {
    if (found[row] == IdIndex::unknown && std::ranges::count(strangers, text(column, row)) == 0) {
      strangers.push_back(text(column, row));
    }
  }
  if (strangers.front().empty()) {
    refuse_blank_id(place(column, first));
  }
  index.refuse_unknown(place(column, first), strangers);
}

std::string Batch::place(std::size_t column, std::size_t row) const {
  return fmt::format("{}, row {}, column '{}'", table_.file().string(), row_number(row),
                     table_.header()[columns_[column]]);
}

FileKind kind_of(const Input& file) {
  if (file.in_memory()) {
    return file.array() != nullptr ? FileKind::array : FileKind::memory_table;
  }
  std::ifstream stream(file.path(), std::ios::binary);
  if (!stream) {
    refuse("{} cannot be opened: {}. Check the path.", file.string(),
           std::generic_category().message(errno));
  }
  if (!std::filesystem::is_regular_file(file.path())) {
    refuse("{} is not a plain file. Give the path of one.", file.string());
  }
  std::string start(64, ' ');
  stream.read(start.data(), std::ssize(start));
  using namespace std::string_view_literals;
  for (const auto& [magic, kind] : {std::pair("PAR1"sv, FileKind::parquet),
                                    {"\x93NUMPY"sv, FileKind::array},
                                    {"\x1f\x8b"sv, FileKind::gzip},
                                    {"\x89HDF"sv, FileKind::hdf5},
                                    {"PK\3\4"sv, FileKind::gis},
                                    {"SQLite format 3"sv, FileKind::gis},
                                    {"\0\0\x27\x0a"sv, FileKind::gis},
                                    {"II*\0"sv, FileKind::gis},
                                    {"II+\0"sv, FileKind::gis},
                                    {"MM\0"sv, FileKind::gis}}) {
    if (start.starts_with(magic)) {
      return kind;
    }
  }
  if (start.starts_with("\xd0\xcf\x11\xe0")) {
    refuse("{} is an old or locked Excel file. Save it as .xlsx with no password, or as CSV.",
           file.string());
  }
  const std::size_t first = start.find_first_not_of(" \t\r\n\xef\xbb\xbf");
  return first != std::string::npos && start[first] == '{' ? FileKind::json : FileKind::text;
}

std::unique_ptr<Table> open_table(const Input& file, const TableHints& hints) {
  switch (const FileKind kind = kind_of(file); kind) {
    case FileKind::parquet:
      return open_parquet(file);
    case FileKind::memory_table:
      return open_memory_table(file);
    case FileKind::json:
    case FileKind::gis: {
      GisTable layer = load_plugin<Gis>("gdal").read(file, {hints.keep_projection, hints.coarsen});
      const std::size_t rows = std::ranges::count(layer.csv, '\n') - 1;
      if (kind == FileKind::json && rows < count_features(file)) {
        refuse("{}: only {} of its features can be read. Give each \"type\": \"Feature\".",
               file.string(), rows);
      }
      return std::make_unique<CsvTable>(file, TextBlocks(file, std::move(layer.csv)), hints,
                                        std::move(layer.outlines));
    }
    case FileKind::array:
    case FileKind::hdf5:
      refuse("{} holds matrices, where a table with named columns is needed.", file.string());
    default:
      return std::make_unique<CsvTable>(file, hints);
  }
}

}  // namespace cityties::io
