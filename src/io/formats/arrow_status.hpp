#pragma once

#include <arrow/result.h>
#include <arrow/status.h>

#include <utility>

#include "cityties/input.hpp"
#include "core/refuse.hpp"

namespace cityties::io {

inline void require_ok(const arrow::Status& status, const Input& file) {
  if (!status.ok()) {
    refuse("{} cannot be read: {}. Check that it is whole, or save it again.", file.string(),
           status.message());
  }
}

template <class T>
T value_of(arrow::Result<T> result, const Input& file) {
  require_ok(result.status(), file);
  return std::move(result).ValueUnsafe();
}

}  // namespace cityties::io
