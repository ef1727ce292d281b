#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "cpu/rows.hpp"

namespace cityties {

/// A base class for readers that make one row at a time. It collects the requested rows in a
/// buffer, and shows them as one block.
class BufferedReader : public cpu::RowReader {
 public:
  explicit BufferedReader(TimeType type) : type_(type) {}

  void read(const cpu::RowRequest& request, const cpu::BlockVisitor& visit) final {
    const std::size_t row_bytes = size_of(type_) * request.destinations.size();
    buffer_.resize(row_bytes * cpu::group_rows);
    for (std::uint32_t row = 0; row < request.origins.size(); ++row) {
      write_row(request.origins.begin + row, request.destinations, &buffer_[row * row_bytes]);
    }
    visit({.data = buffer_.data(),
           .stride = request.destinations.size(),
           .columns = request.destinations});
  }

 private:
  virtual void write_row(std::uint32_t origin, Range destinations, void* row) = 0;

  TimeType type_;
  std::vector<std::byte> buffer_;
};

}  // namespace cityties
