#pragma once

#include <arrow/type_fwd.h>

#include <memory>

#include "io/formats/arrow_table.hpp"

namespace cityties::io {

/// A data frame that a caller handed over.
std::unique_ptr<Table> open_memory_table(const Context& context, const Input& input,
                                         const TableOptions& options);

/// Batches that were made from a file, which is named in messages.
std::unique_ptr<ArrowTable> hold_batches(const Context& context, const Input& file,
                                         const TableOptions& options,
                                         arrow::RecordBatchReader& batches);

}  // namespace cityties::io
