#include "io/output/parquet_writer.hpp"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/io/memory.h>
#include <arrow/table.h>
#include <parquet/arrow/writer.h>
#include <parquet/exception.h>

#include <cmath>

#include "core/vectors.hpp"

namespace cityties::io {
namespace {

std::shared_ptr<arrow::Array> array_of(const DataTable::Column& column) {
  std::shared_ptr<arrow::Array> array;
  if (column.texts.empty()) {
    arrow::DoubleBuilder builder;
    PARQUET_THROW_NOT_OK(builder.AppendValues(
        column.numbers,
        collect<bool>(column.numbers, [](double number) { return !std::isnan(number); })));
    PARQUET_THROW_NOT_OK(builder.Finish(&array));
  } else {
    arrow::StringBuilder builder;
    PARQUET_THROW_NOT_OK(builder.AppendValues(column.texts));
    PARQUET_THROW_NOT_OK(builder.Finish(&array));
  }
  return array;
}

}  // namespace

void write_parquet(OutputFile& file, const DataTable& table) {
  arrow::FieldVector fields;
  arrow::ArrayVector arrays;
  for (const DataTable::Column& column : table.columns) {
    fields.push_back(arrow::field(column.name, arrays.emplace_back(array_of(column))->type()));
  }
  PARQUET_ASSIGN_OR_THROW(const auto memory, arrow::io::BufferOutputStream::Create());
  PARQUET_THROW_NOT_OK(parquet::arrow::WriteTable(
      *arrow::Table::Make(arrow::schema(fields), arrays), arrow::default_memory_pool(), memory,
      parquet::DEFAULT_MAX_ROW_GROUP_LENGTH,
      parquet::WriterProperties::Builder().compression(parquet::Compression::SNAPPY)->build()));
  PARQUET_ASSIGN_OR_THROW(const auto bytes, memory->Finish());
  file.write(static_cast<std::string_view>(*bytes));
}

}  // namespace cityties::io
