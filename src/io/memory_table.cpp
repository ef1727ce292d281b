#include "io/memory_table.hpp"

#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>

#include "core/parallel.hpp"
#include "io/arrow_batch.hpp"
#include "io/arrow_status.hpp"

namespace cityties {
namespace {

/// What MemoryTable::batches points to.
struct Batches {
  std::vector<std::string> header;
  arrow::RecordBatchVector parts{};
  /// [part], and the end.
  std::vector<std::size_t> first_rows{1};
};

class ArrowTable final : public io::Table {
 public:
  explicit ArrowTable(const Input& input)
      : Table(input), batches_(*static_cast<const Batches*>(input.table()->batches.get())) {}

  [[nodiscard]] const std::vector<std::string>& header() const override { return batches_.header; }

  [[nodiscard]] const Outline* outline(std::size_t row_number) const override {
    const std::vector<Outline>& outlines = file().table()->outlines;
    return row_number <= outlines.size() ? &outlines[row_number - 1] : nullptr;
  }

  void scan(const io::Scan& scan) override {
    parallel_for(scan.threads, batches_.parts.size(), [&](std::size_t part, std::size_t thread) {
      arrow::ArrayVector arrays;
      for (const std::size_t column : scan.columns) {
        arrays.push_back(batches_.parts[part]->column(static_cast<int>(column)));
      }
      scan.visit(io::ArrowBatch(*this, scan.columns, std::move(arrays), batches_.first_rows[part]),
                 thread);
      if (thread == 0 && scan.progress) {
        scan.progress(1.0 * part / batches_.parts.size());
      }
    });
  }

 private:
  const Batches& batches_;
};

}  // namespace

Input::Input(const std::string& name, Array array)
    : path_(name), memory_(std::make_shared<std::variant<Array, MemoryTable>>(std::move(array))) {}

Input::Input(const std::string& name, ArrowArrayStream& stream, std::vector<Outline> outlines)
    : path_(name) {
  constexpr std::int64_t part_rows = 1 << 17;
  const auto reader = io::value_of(arrow::ImportRecordBatchReader(&stream), path_);
  const auto batches = std::make_shared<Batches>(reader->schema()->field_names());
  while (const auto whole = io::value_of(reader->Next(), path_)) {
    for (std::int64_t first = 0; first < whole->num_rows(); first += part_rows) {
      batches->parts.push_back(whole->Slice(first, part_rows));
      batches->first_rows.push_back(batches->first_rows.back() + batches->parts.back()->num_rows());
    }
  }
  memory_ =
      std::make_shared<std::variant<Array, MemoryTable>>(MemoryTable{batches, std::move(outlines)});
}

std::unique_ptr<io::Table> io::open_memory_table(const Input& input) {
  return std::make_unique<ArrowTable>(input);
}

}  // namespace cityties
