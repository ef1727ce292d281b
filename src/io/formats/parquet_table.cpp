#include "io/formats/parquet_table.hpp"

#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/exception.h>
#include <parquet/metadata.h>
#include <parquet/properties.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdint>

#include "core/parallel.hpp"
#include "io/formats/arrow_batch.hpp"
#include "io/formats/arrow_status.hpp"
#include "io/formats/arrow_table.hpp"

namespace cityties::io {
namespace {

/// Row groups are shared among the threads, and each is streamed in batches. Text is read as
/// dictionaries, so an id is looked up once per batch instead of once per row.
class ParquetTable final : public ArrowTable {
 public:
  ParquetTable(const Context& context, const Input& file, const TableOptions& options)
      : ArrowTable(context, file, options),
        input_(value_of(arrow::io::ReadableFile::Open(file.path()), file)) {
    parquet::arrow::FileReaderBuilder builder;
    require_ok(builder.Open(input_), file);
    metadata_ = builder.raw_reader()->metadata();
    for (int column = 0; column < metadata_->num_columns(); ++column) {
      header_.push_back(metadata_->schema()->Column(column)->path()->ToDotString());
    }
    require_ok(
        parquet::arrow::FromParquetSchema(metadata_->schema(), parquet::ArrowReaderProperties(),
                                          metadata_->key_value_metadata(), &saved_schema_),
        file);
    if (const auto& entries = metadata_->key_value_metadata();
        entries && entries->Contains("geo")) {
      find_geometry(*entries->Get("geo"));
    }
  }

  [[nodiscard]] const std::vector<std::string>& header() const override { return header_; }

  [[nodiscard]] bool is_duration(std::size_t column) const override {
    return was_saved_as(column, arrow::Type::DURATION);
  }

  void scan(const Scan& scan) override {
    std::vector<std::size_t> first_rows{1};
    for (int group = 0; group < metadata_->num_row_groups(); ++group) {
      first_rows.push_back(first_rows.back() + metadata_->RowGroup(group)->num_rows());
    }
    parallel_for(scan.threads, first_rows.size() - 1, [&](std::size_t group, std::size_t thread) {
      try {
        scan_group(scan, static_cast<int>(group), first_rows[group], thread);
      } catch (const parquet::ParquetException& error) {
        require_ok(arrow::Status::IOError(error.what()), file());
      }
    });
  }

 private:
  /// Parquet has no type for durations or categories, so only the Arrow schema that is saved with
  /// it can tell.
  [[nodiscard]] bool was_saved_as(std::size_t column, arrow::Type::type type) const {
    const auto field = saved_schema_->GetFieldByName(header_[column]);
    return field && field->type()->id() == type;
  }

  /// GeoParquet describes its geometry in JSON. With no "crs", it is in longitude and latitude.
  void find_geometry(const std::string& description) {
    using Json = nlohmann::json;
    try {
      const Json geo = Json::parse(description);
      const std::string name = geo.at("primary_column");
      const Json& details = geo.at("columns").at(name);
      const auto column = std::ranges::find(header_, name);
      if (details.at("encoding") != "WKB" || column == header_.end()) {
        refuse("{}: its geometry is not in WKB. Save it again with geometry_encoding=\"WKB\".",
               file().string());
      }
      set_geometry(column - header_.begin(), system_in(details.value("crs", Json("OGC:CRS84"))));
    } catch (const Json::exception& error) {
      require_ok(arrow::Status::Invalid(error.what()), file());
    }
  }

  void scan_group(const Scan& scan, int group, std::size_t first_row, std::size_t thread) const {
    constexpr std::int64_t batch_rows = 1 << 17;
    std::vector<int> columns(scan.columns.begin(), scan.columns.end());
    std::ranges::sort(columns);
    columns.erase(std::ranges::unique(columns).begin(), columns.end());

    parquet::ReaderProperties file_properties;
    file_properties.enable_buffered_stream();
    file_properties.set_buffer_size(1 << 18);
    parquet::ArrowReaderProperties properties(/*use_threads=*/false);
    properties.set_batch_size(batch_rows);
    properties.set_pre_buffer(false);
    for (const int column : columns) {
      const auto type = metadata_->schema()->Column(column)->physical_type();
      const auto encodings = metadata_->RowGroup(group)->ColumnChunk(column)->encodings();
      // Arrow cannot read the delta encodings into a dictionary.
      const bool is_delta = std::ranges::any_of(encodings, [](parquet::Encoding::type encoding) {
        return encoding == parquet::Encoding::DELTA_BYTE_ARRAY ||
               encoding == parquet::Encoding::DELTA_LENGTH_BYTE_ARRAY;
      });
      // Categories come as a dictionary anyway, and keep their order only if left to do so.
      const bool is_categories = was_saved_as(column, arrow::Type::DICTIONARY);
      properties.set_read_dictionary(
          column, type == parquet::Type::BYTE_ARRAY && !is_delta && !is_categories);
    }
    parquet::arrow::FileReaderBuilder builder;
    require_ok(builder.Open(input_, file_properties, metadata_), file());
    const auto reader = value_of(builder.properties(properties)->Build(), file());
    const auto batches = value_of(reader->GetRecordBatchReader({group}, columns), file());

    while (const auto rows = value_of(batches->Next(), file())) {
      arrow::ArrayVector arrays;
      for (const std::size_t column : scan.columns) {
        arrays.push_back(rows->GetColumnByName(header_[column]));
        if (!arrays.back()) {
          refuse("{}: column '{}' is nested. Give a flat table.", file().string(), header_[column]);
        }
      }
      scan.visit(ArrowBatch(*this, scan.columns, std::move(arrays), first_row), thread);
      first_row += rows->num_rows();
      if (thread == 0 && scan.progress) {
        scan.progress(static_cast<double>(first_row - 1) /
                      static_cast<double>(metadata_->num_rows()));
      }
    }
  }

  std::shared_ptr<arrow::io::RandomAccessFile> input_;
  std::shared_ptr<parquet::FileMetaData> metadata_;
  std::shared_ptr<arrow::Schema> saved_schema_;
  std::vector<std::string> header_;
};

}  // namespace

std::unique_ptr<Table> open_parquet(const Context& context, const Input& file,
                                    const TableOptions& options) {
  return std::make_unique<ParquetTable>(context, file, options);
}

}  // namespace cityties::io
