#include "cpu/rows.hpp"

#include <algorithm>

namespace cityties::cpu {

void read_whole_rows(RowReader& reader, TimeType type, const RowRequest& request, void* rows) {
  with_time_type(type, [&]<class Time>(Time) {
    const Range destinations = request.destinations;
    const auto at = [&](std::size_t row, std::uint32_t zone) {
      return static_cast<Time*>(rows) + row * destinations.size() + (zone - destinations.begin);
    };
    std::uint32_t filled = destinations.begin;
    const auto skip_to = [&](std::uint32_t zone) {
      for (std::uint32_t row = 0; row < request.origins.size(); ++row) {
        std::fill(at(row, filled), at(row, zone), no_way<Time>);
      }
    };
    reader.read(request, [&](const TimeBlock& block) {
      skip_to(block.columns.begin);
      for (std::uint32_t row = 0; row < request.origins.size(); ++row) {
        std::copy_n(block.row<Time>(row), block.columns.size(), at(row, block.columns.begin));
      }
      filled = block.columns.end;
    });
    skip_to(destinations.end);
  });
}

}  // namespace cityties::cpu
