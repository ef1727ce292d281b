// A travel source for a square matrix in the caller's memory, which is read without copying
// wherever its type allows.

#include <algorithm>
#include <cstddef>
#include <utility>
#include <variant>
#include <vector>

#include "cityties/stored_times.hpp"
#include "core/refuse.hpp"
#include "travel/buffered_reader.hpp"
#include "travel/stored/time_statistics.hpp"

namespace cityties {
namespace {

template <class T>
bool holds(const Numbers& values) {
  return std::holds_alternative<std::span<const T>>(values);
}

class InPlaceReader final : public cpu::RowReader {
 public:
  explicit InPlaceReader(const MatrixView& matrix) : matrix_(matrix) {}

  void read(const cpu::RowRequest& request, const cpu::BlockVisitor& visit) override {
    const std::size_t first = request.origins.begin * matrix_.zones + request.destinations.begin;
    const std::size_t next = request.origins.end * matrix_.zones;
    const auto show = [&](auto typed) {
      visit({.data = &typed[first], .stride = matrix_.zones, .columns = request.destinations});
      upcoming_ = std::as_bytes(typed.subspan(next));
    };
    std::visit(show, matrix_.values);
  }

  [[nodiscard]] std::span<const std::byte> upcoming() const override { return upcoming_; }

 private:
  const MatrixView& matrix_;
  std::span<const std::byte> upcoming_;
};

class ConvertingReader final : public BufferedReader {
 public:
  ConvertingReader(const MatrixView& matrix, const TimeScale& scale)
      : BufferedReader(scale.type), matrix_(matrix), scale_(scale) {}

 private:
  void write_row(std::uint32_t origin, Range destinations, void* row) override {
    const std::size_t zones = matrix_.zones;
    const Numbers values =
        matrix_.column_major
            ? slice(transposed_row(origin), destinations.begin, destinations.size())
            : slice(matrix_.values, origin * zones + destinations.begin, destinations.size());
    cpu::convert_times(values, matrix_.unreachable, scale_.type, scale_.steps_per_unit, row);
    default_own_time(scale_.type, origin, destinations, row);
  }

  /// Returns one row of a matrix that is stored by columns. Several rows are transposed together,
  /// so that each cache line is fetched once.
  Numbers transposed_row(std::uint32_t origin) {
    const std::size_t zones = matrix_.zones;
    const auto transpose = [&]<class T>(std::span<const T> columns) {
      transposed_.resize(sizeof(T) * cpu::task_rows * zones);
      T* rows = reinterpret_cast<T*>(transposed_.data());
      if (!transposed_origins_.contains(origin)) {
        const std::size_t end = std::min<std::size_t>(zones, origin + cpu::task_rows);
        transposed_origins_ = {origin, static_cast<std::uint32_t>(end)};
        for (std::size_t column = 0; column < zones; ++column) {
          for (std::size_t row = 0; row < end - origin; ++row) {
            rows[row * zones + column] = columns[column * zones + origin + row];
          }
        }
      }
      return Numbers(
          std::span<const T>(rows + (origin - transposed_origins_.begin) * zones, zones));
    };
    return std::visit(transpose, matrix_.values);
  }

  const MatrixView& matrix_;
  const TimeScale& scale_;
  Range transposed_origins_;
  std::vector<std::byte> transposed_;
};

class StoredMatrix final : public TravelSource {
 public:
  StoredMatrix(MatrixView matrix, TimeScale scale, bool has_own_times)
      : TravelSource(static_cast<std::uint32_t>(matrix.zones), scale), matrix_(std::move(matrix)) {
    const bool same_type =
        with_time_type(scale.type, [&]<class Time>(Time) { return holds<Time>(matrix_.values); });
    in_place_ = same_type && has_own_times && !matrix_.column_major && matrix_.unreachable.empty();
  }

  [[nodiscard]] SourceCosts costs() const override {
    const auto time_bytes = static_cast<double>(size_of(scale().type));
    const double buffered_rows = cpu::group_rows + (matrix_.column_major ? cpu::task_rows : 0);
    return {.bytes_per_reader = in_place_ ? 0 : buffered_rows * sizeof(double) * zones(),
            .cpu_ns = in_place_ ? 0.1 : 0.5,
            .gpu_ns = time_bytes * streaming_ns_per_byte};
  }

  [[nodiscard]] std::unique_ptr<cpu::RowReader> reader() const override {
    if (in_place_) {
      return std::make_unique<InPlaceReader>(matrix_);
    }
    return std::make_unique<ConvertingReader>(matrix_, scale());
  }

 private:
  MatrixView matrix_;
  bool in_place_ = false;
};

/// Refuses the first negative time in a line of the matrix: a row, or a column if it is so stored.
[[noreturn]] void refuse_line(const MatrixView& matrix, std::uint32_t line) {
  const Numbers values = slice(matrix.values, line * matrix.zones, matrix.zones);
  std::vector<double> times(matrix.zones);
  cpu::convert_times(values, matrix.unreachable, TimeType::float64, 1, times.data());
  const auto negative = std::ranges::find_if(times, [](double time) { return time < 0; });
  const auto across = static_cast<std::uint32_t>(negative - times.begin());
  if (matrix.column_major) {
    refuse_negative(across, line, *negative);
  }
  refuse_negative(line, across, *negative);
}

}  // namespace

StoredTimes stored_matrix(const Context& context, MatrixView matrix) {
  const std::size_t zones = checked_zone_count(matrix.zones);
  const std::size_t size = std::visit([](auto typed) { return typed.size(); }, matrix.values);
  if (size != zones * zones) {
    refuse("The matrix has {} values, but {} zones need {}.", size, zones, zones * zones);
  }

  SuppliedStatistics statistics = gather_statistics(
      context, zones, matrix.unreachable,
      [&](std::uint32_t line) { return SuppliedRow{slice(matrix.values, line * zones, zones)}; });
  if (statistics.negative_row) {
    refuse_line(matrix, *statistics.negative_row);
  }
  if (matrix.column_major) {
    for (ZoneTimes& zone : statistics.by_zone) {
      std::swap(zone.to_others, zone.from_others);
      std::swap(zone.zeros_to_others, zone.zeros_from_others);
    }
  }

  const bool single_precision = holds<float>(matrix.values) || holds<Half>(matrix.values);
  TimeScale scale = choose_scale(statistics.totals, matrix.unit, single_precision);
  if (scale.type == TimeType::ticks16 && holds<std::uint32_t>(matrix.values)) {
    scale.type = TimeType::ticks32;
  }
  const bool has_own_times = std::ranges::all_of(statistics.by_zone, &ZoneTimes::to_itself);
  return describe(std::make_shared<StoredMatrix>(std::move(matrix), scale, has_own_times),
                  std::move(statistics));
}

}  // namespace cityties
