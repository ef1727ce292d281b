#include "io/table.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "core/refuse.hpp"
#include "io/csv_table.hpp"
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
    refuse("{}: the id is blank. Fill it in, or remove the row.", place(column, first));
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
  std::string magic(6, '\0');
  stream.read(magic.data(), static_cast<std::streamsize>(magic.size()));
  if (magic.starts_with("PK\3\4") || magic.starts_with("\x89HDF")) {
    refuse("{} is a zip, spreadsheet or HDF5 file. Save its table as CSV or Parquet.",
           file.string());
  }
  if (magic.starts_with("PAR1")) {
    return FileKind::parquet;
  }
  if (magic == "\x93NUMPY") {
    return FileKind::array;
  }
  return magic.starts_with("\x1f\x8b") ? FileKind::gzip : FileKind::text;
}

std::unique_ptr<Table> open_table(const Input& file, const TableHints& hints) {
  switch (kind_of(file)) {
    case FileKind::parquet:
      return open_parquet(file);
    case FileKind::memory_table:
      return open_memory_table(file);
    case FileKind::array:
      refuse("{} is a NumPy array, where a table with named columns is needed.", file.string());
    default:
      return std::make_unique<CsvTable>(file, hints);
  }
}

}  // namespace cityties::io
