#include "io/formats/memory_table.hpp"

#include <arrow/c/bridge.h>
#include <arrow/extension_type.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/key_value_metadata.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "core/parallel.hpp"
#include "io/formats/arrow_batch.hpp"
#include "io/formats/arrow_status.hpp"

namespace cityties {
namespace {

/// What MemoryTable::batches points to.
struct Batches {
  std::shared_ptr<arrow::Schema> schema;
  arrow::RecordBatchVector parts{};
  /// [part], and the end.
  std::vector<std::size_t> first_rows{1};
};

std::shared_ptr<const Batches> read_batches(arrow::RecordBatchReader& reader, const Input& file) {
  constexpr std::int64_t part_rows = 1 << 17;
  const auto batches = std::make_shared<Batches>(reader.schema());
  while (const auto whole = io::value_of(reader.Next(), file)) {
    for (std::int64_t first = 0; first < whole->num_rows(); first += part_rows) {
      batches->parts.push_back(whole->Slice(first, part_rows));
      batches->first_rows.push_back(batches->first_rows.back() + batches->parts.back()->num_rows());
    }
  }
  return batches;
}

/// The name and the settings of a field's extension type. They stay in the field's metadata unless
/// some library in this process has registered the type.
std::pair<std::string, std::string> extension_of(const arrow::Field& field) {
  if (field.type()->id() == arrow::Type::EXTENSION) {
    const auto& type = static_cast<const arrow::ExtensionType&>(*field.type());
    return {type.extension_name(), type.Serialize()};
  }
  if (!field.metadata()) {
    return {};
  }
  return {field.metadata()->Get("ARROW:extension:name").ValueOr(""),
          field.metadata()->Get("ARROW:extension:metadata").ValueOr("")};
}

class HeldTable final : public io::ArrowTable {
 public:
  HeldTable(const Context& context, const Input& file, const io::TableOptions& options,
            std::shared_ptr<const Batches> batches)
      : ArrowTable(context, file, options),
        batches_(std::move(batches)),
        header_(batches_->schema->field_names()) {
    for (int column = 0; column < batches_->schema->num_fields(); ++column) {
      const auto [name, settings] = extension_of(*batches_->schema->field(column));
      if (name == "geoarrow.wkb") {
        auto parsed = nlohmann::json::parse(settings, nullptr, /*allow_exceptions=*/false);
        set_geometry(column, parsed.is_object() ? system_in(parsed["crs"]) : "");
        break;
      }
    }
  }

  [[nodiscard]] const std::vector<std::string>& header() const override { return header_; }

  [[nodiscard]] bool is_duration(std::size_t column) const override {
    return batches_->schema->field(static_cast<int>(column))->type()->id() == arrow::Type::DURATION;
  }

  void scan(const io::Scan& scan) override {
    const arrow::RecordBatchVector& parts = batches_->parts;
    parallel_for(scan.threads, parts.size(), [&](std::size_t part, std::size_t thread) {
      arrow::ArrayVector arrays;
      for (const std::size_t column : scan.columns) {
        arrays.push_back(parts[part]->column(static_cast<int>(column)));
      }
      scan.visit(io::ArrowBatch(*this, scan.columns, std::move(arrays), batches_->first_rows[part]),
                 thread);
      if (thread == 0 && scan.progress) {
        scan.progress(1.0 * part / parts.size());
      }
    });
  }

 private:
  std::shared_ptr<const Batches> batches_;
  std::vector<std::string> header_;
};

}  // namespace

Input::Input(const std::string& name, Array array)
    : path_(name), memory_(std::make_shared<std::variant<Array, MemoryTable>>(std::move(array))) {}

Input::Input(const std::string& name, ArrowArrayStream& stream) : path_(name) {
  const auto reader = io::value_of(arrow::ImportRecordBatchReader(&stream), path_);
  memory_ =
      std::make_shared<std::variant<Array, MemoryTable>>(MemoryTable{read_batches(*reader, path_)});
}

std::unique_ptr<io::Table> io::open_memory_table(const Context& context, const Input& input,
                                                 const TableOptions& options) {
  return std::make_unique<HeldTable>(
      context, input, options, std::static_pointer_cast<const Batches>(input.table()->batches));
}

std::unique_ptr<io::ArrowTable> io::hold_batches(const Context& context, const Input& file,
                                                 const TableOptions& options,
                                                 arrow::RecordBatchReader& batches) {
  return std::make_unique<HeldTable>(context, file, options, read_batches(batches, file));
}

}  // namespace cityties
