// Adapts a user's RowSource to the TravelSource that the engine reads.

#include "cityties/row_source.hpp"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "core/refuse.hpp"
#include "travel/buffered_reader.hpp"
#include "travel/stored/time_statistics.hpp"

namespace cityties {
namespace {

void read_row(const RowSource& rows, std::uint32_t origin, std::span<double> times) {
  std::ranges::fill(times, std::numeric_limits<double>::quiet_NaN());
  rows.write_row(origin, times);
}

class UserRowReader final : public BufferedReader {
 public:
  UserRowReader(const RowSource& rows, std::uint32_t zones, const TimeScale& scale)
      : BufferedReader(scale.type), rows_(rows), scale_(scale), times_(zones) {}

 private:
  void write_row(std::uint32_t origin, Range destinations, void* row) override {
    read_row(rows_, origin, times_);
    const auto wanted =
        std::span<const double>(times_).subspan(destinations.begin, destinations.size());
    cpu::convert_times(wanted, {}, scale_.type, scale_.steps_per_unit, row);
    default_own_time(scale_.type, origin, destinations, row);
  }

  const RowSource& rows_;
  const TimeScale& scale_;
  std::vector<double> times_;
};

class UserRows final : public TravelSource {
 public:
  UserRows(std::shared_ptr<const RowSource> rows, std::uint32_t zones, TimeScale scale)
      : TravelSource(zones, scale), rows_(std::move(rows)) {}

  /// The user's code runs on the CPU whichever device ranks the rows, so its unknown cost has no
  /// bearing on the choice of device.
  [[nodiscard]] SourceCosts costs() const override {
    const auto time_bytes = static_cast<double>(size_of(scale().type));
    return {.bytes_per_reader = (sizeof(double) + cpu::group_rows * time_bytes) * zones(),
            .cpu_ns = 0.5,
            .gpu_ns = time_bytes * streaming_ns_per_byte};
  }

  [[nodiscard]] std::unique_ptr<cpu::RowReader> reader() const override {
    return std::make_unique<UserRowReader>(*rows_, zones(), scale());
  }

 private:
  std::shared_ptr<const RowSource> rows_;
};

[[noreturn]] void refuse_negative_row(const RowSource& rows, std::uint32_t origin) {
  std::vector<double> times(rows.zones());
  read_row(rows, origin, times);
  const auto negative = std::ranges::find_if(times, [](double time) { return time < 0; });
  if (negative == times.end()) {
    refuse("Row {} changed between two reads. Give the same times on every call.", origin);
  }
  throw PairError(
      origin, static_cast<std::uint32_t>(negative - times.begin()),
      fmt::format("has the negative time {}. Write NaN or infinity where there is no way.",
                  *negative));
}

}  // namespace

TravelTimes times_from_rows(const Context& context, std::shared_ptr<const RowSource> rows) {
  if (!rows) {
    refuse("The row source is null. Give an instance of a class derived from RowSource.");
  }
  const std::uint32_t zones = checked_zone_count(rows->zones());
  SuppliedStatistics statistics = gather_statistics(context, zones, {}, [&](std::uint32_t origin) {
    const auto times = std::make_shared<std::vector<double>>(zones);
    read_row(*rows, origin, *times);
    return SuppliedRow{.values = std::span<const double>(*times), .owner = times};
  });
  if (statistics.negative_row) {
    refuse_negative_row(*rows, *statistics.negative_row);
  }
  const TimeScale scale = choose_scale(statistics.totals, rows->unit(), /*single_precision=*/false);
  const auto source = std::make_shared<UserRows>(std::move(rows), zones, scale);
  return describe(source, std::move(statistics)).times;
}

}  // namespace cityties
