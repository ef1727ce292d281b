#include "io/formats/table_folder.hpp"

#include <arrow/util/uri.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/text.hpp"

namespace cityties::io {
namespace {

namespace fs = std::filesystem;

bool starts_with_any(const std::string& name, std::span<const char* const> starts) {
  return std::ranges::any_of(starts, [&](const char* start) { return name.starts_with(start); });
}

bool is_hidden_or_marker(const std::string& name) {
  constexpr std::array starts{
      ".",          "~$",        "__macosx",         "_success",  "_started",   "_committed",
      "_temporary", "_metadata", "_common_metadata", "thumbs.db", "desktop.ini"};
  return starts_with_any(name, starts);
}

bool is_document(const std::string& name) {
  constexpr std::array starts{"readme", "license", "licence"};
  constexpr std::array extensions{".md",  ".html", ".pdf", ".docx", ".log",   ".png", ".jpg",
                                  ".crc", ".r",    ".py",  ".sh",   ".ipynb", ".yml", ".yaml"};
  return starts_with_any(name, starts) ||
         std::ranges::count(extensions, fs::path(name).extension().string()) > 0;
}

struct Listing {
  std::vector<fs::path> tables;
  std::vector<std::string> passed_over;
  /// A link may lead back to a folder that has been listed.
  std::set<fs::path> folders_seen;

  void add(const fs::path& folder) {
    if (!folders_seen.insert(fs::canonical(folder)).second) {
      return;
    }
    std::error_code error;
    const fs::directory_iterator entries(folder, error);
    if (error) {
      refuse("{} cannot be opened: {}. Check its permissions.", folder.string(), error.message());
    }
    for (const fs::directory_entry& entry : entries) {
      const std::string name = lowercase(entry.path().filename().string());
      if (is_hidden_or_marker(name)) {
        continue;
      }
      if (entry.is_directory(error)) {
        add(entry.path());
      } else if (is_document(name) || entry.file_size(error) == 0) {
        passed_over.push_back(entry.path().filename().string());
      } else {
        tables.push_back(entry.path());
      }
    }
  }
};

/// Rows of a table, with further columns that are the same in all of them.
class PartitionBatch final : public Batch {
 public:
  /// Where a column's cells come from: `value` if it has one, or else a column of the inner batch.
  struct Origin {
    const std::string* value;
    std::size_t inner_column;
  };

  PartitionBatch(const Table& table, std::span<const std::size_t> columns,
                 std::span<const Origin> origins, const Batch& inner)
      : Batch(table, columns), origins_(origins), inner_(inner) {}

  [[nodiscard]] std::size_t size() const override { return inner_.size(); }
  [[nodiscard]] std::size_t row_number(std::size_t row) const override {
    return inner_.row_number(row);
  }

  [[nodiscard]] std::string_view view(std::size_t column, std::size_t row,
                                      std::string& spare) const override {
    const auto [value, inner_column] = origins_[column];
    return value != nullptr ? *value : inner_.view(inner_column, row, spare);
  }

  void numbers(std::size_t column, std::vector<double>& values) const override {
    if (origins_[column].value == nullptr) {
      inner_.numbers(origins_[column].inner_column, values);
    } else {
      values.assign(size(), number_in_text(column, 0, DecimalMark::point, DecimalMark::point));
    }
  }

  void find_ids(std::size_t column, const IdIndex& index,
                std::span<std::uint32_t> found) const override {
    if (const auto [value, inner_column] = origins_[column]; value == nullptr) {
      inner_.find_ids(inner_column, index, found);
    } else {
      std::ranges::fill(found, index.find(*value));
    }
  }

 private:
  std::span<const Origin> origins_;
  const Batch& inner_;
};

class Partition final : public Table {
 public:
  Partition(std::unique_ptr<Table> inner, const fs::path& folder)
      : Table(inner->file(), inner->options()),
        inner_(std::move(inner)),
        header_(inner_->header()) {
    for (const fs::path& step : file().path().parent_path().lexically_relative(folder)) {
      const std::string name = step.string();
      const std::size_t equals = name.find('=');
      if (equals != std::string::npos && std::ranges::count(header_, name.substr(0, equals)) == 0) {
        header_.push_back(name.substr(0, equals));
        values_.push_back(arrow::util::UriUnescape(name.substr(equals + 1)));
      }
    }
  }

  [[nodiscard]] const std::vector<std::string>& header() const override { return header_; }

  [[nodiscard]] bool is_incidental(std::size_t column) const override {
    return column >= inner_->header().size() || inner_->is_incidental(column);
  }

  [[nodiscard]] bool is_duration(std::size_t column) const override {
    return column < inner_->header().size() && inner_->is_duration(column);
  }

  [[nodiscard]] std::string title() const override { return inner_->title(); }

  void scan(const Scan& scan) override {
    const std::size_t own_columns = inner_->header().size();
    Scan inner_scan = scan;
    inner_scan.columns.clear();
    std::vector<PartitionBatch::Origin> origins;
    for (const std::size_t column : scan.columns) {
      const bool is_own = column < own_columns;
      origins.push_back(
          {is_own ? nullptr : &values_[column - own_columns], inner_scan.columns.size()});
      if (is_own) {
        inner_scan.columns.push_back(column);
      }
    }
    inner_scan.visit = [&](const Batch& batch, std::size_t thread) {
      if (batch.size() > 0) {
        scan.visit(PartitionBatch(*this, scan.columns, origins, batch), thread);
      }
    };
    inner_->scan(inner_scan);
  }

 private:
  std::unique_ptr<Table> inner_;
  std::vector<std::string> header_;
  /// Of the added columns.
  std::vector<std::string> values_;
};

}  // namespace

std::vector<Input> tables_in(const Context& context, const fs::path& folder) {
  Listing listing;
  listing.add(folder);
  if (listing.tables.empty()) {
    refuse("{} holds no CSV or Parquet file. Check the path.", folder.string());
  }
  if (!listing.passed_over.empty()) {
    std::ranges::sort(listing.passed_over);
    note(context, fmt::format("{}: passed over documents and empty files: {}.", folder.string(),
                              quote_some(listing.passed_over)));
  }
  std::ranges::sort(listing.tables);
  return {listing.tables.begin(), listing.tables.end()};
}

std::unique_ptr<Table> with_partition_columns(std::unique_ptr<Table> table,
                                              const fs::path& folder) {
  return std::make_unique<Partition>(std::move(table), folder);
}

}  // namespace cityties::io
