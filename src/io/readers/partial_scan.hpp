#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <vector>

#include "io/formats/table.hpp"

namespace cityties::io {

/// Reads batches of rows in order, for as long as `wants_more` returns true of the last one.
inline void scan_while(Table& table, const std::vector<std::size_t>& columns,
                       const std::function<bool(const Batch&)>& wants_more) {
  struct EnoughRead : std::exception {};
  const auto visit = [&](const Batch& batch, std::size_t /*thread*/) {
    if (!wants_more(batch)) {
      throw EnoughRead();
    }
  };
  try {
    table.scan({.columns = columns, .visit = visit});
  } catch (const EnoughRead&) {
    return;
  }
}

}  // namespace cityties::io
