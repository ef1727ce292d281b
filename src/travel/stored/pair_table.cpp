// A travel source for times that arrive as (origin, destination, time) in any order.

#include <algorithm>
#include <array>
#include <mutex>
#include <numeric>
#include <utility>
#include <vector>

#include "cityties/stored_times.hpp"
#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/spilling_memory.hpp"
#include "travel/buffered_reader.hpp"
#include "travel/stored/pair_row.hpp"
#include "travel/stored/time_statistics.hpp"

namespace cityties {
namespace {

/// Returns the range of a finished row's entries that holds the times to these destinations.
Range positions_of(const PairRow& row, Range destinations) {
  if (!row.is_list()) {
    return destinations;
  }
  const auto position = [listed = row.destinations()](std::uint32_t zone) {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(listed, zone) - listed.begin());
  };
  return {position(destinations.begin), position(destinations.end)};
}

/// The rows and the memory that they are allocated from. The memory is declared first, so that it
/// is destroyed last.
struct HeldRows {
  HeldRows(std::size_t zones, std::size_t heap_limit) : memory(heap_limit) {
    rows.reserve(zones);
    while (rows.size() < zones) {
      rows.emplace_back(&memory);
    }
  }

  SpillingMemory memory;
  std::vector<PairRow> rows;
};

class PairReader final : public BufferedReader {
 public:
  PairReader(HeldRows& held, const TimeScale& scale)
      : BufferedReader(scale.type), held_(held), scale_(scale) {}

 private:
  void write_row(std::uint32_t origin, Range destinations, void* row) override {
    const PairRow& pairs = held_.rows[origin];
    held_.memory.touched(pairs.bytes());
    const Range positions = positions_of(pairs, destinations);
    const Numbers given = pairs.times(positions.begin, positions.size());
    if (pairs.is_list()) {
      with_time_type(scale_.type, [&]<class Time>(Time) {
        listed_.resize(sizeof(Time) * positions.size());
        cpu::convert_times(given, {}, scale_.type, scale_.steps_per_unit, listed_.data());
        const auto* listed = reinterpret_cast<const Time*>(listed_.data());
        auto* times = static_cast<Time*>(row);
        std::fill_n(times, destinations.size(), no_way<Time>);
        for (std::uint32_t i = 0; i < positions.size(); ++i) {
          times[pairs.destinations()[positions.begin + i] - destinations.begin] = listed[i];
        }
      });
    } else {
      cpu::convert_times(given, {}, scale_.type, scale_.steps_per_unit, row);
    }
    default_own_time(scale_.type, origin, destinations, row);
  }

  HeldRows& held_;
  const TimeScale& scale_;
  std::vector<std::byte> listed_;
};

class StoredPairs final : public TravelSource {
 public:
  StoredPairs(std::unique_ptr<HeldRows> held, TimeScale scale)
      : TravelSource(static_cast<std::uint32_t>(held->rows.size()), scale),
        held_(std::move(held)) {}

  [[nodiscard]] SourceCosts costs() const override {
    const auto time_bytes = static_cast<double>(size_of(scale().type));
    return {.bytes_held = static_cast<double>(held_->memory.heap_bytes()),
            .bytes_per_reader = (cpu::group_rows + 1) * time_bytes * zones(),
            .cpu_ns = 0.2,
            .gpu_ns = time_bytes * streaming_ns_per_byte};
  }

  [[nodiscard]] std::unique_ptr<cpu::RowReader> reader() const override {
    return std::make_unique<PairReader>(*held_, scale());
  }

 private:
  std::unique_ptr<HeldRows> held_;
};

struct PairColumns {
  std::vector<std::uint32_t> origins;
  std::vector<std::uint32_t> destinations;
  std::vector<double> times;
};

/// Sorts pairs by origin with a counting sort, so that each origin's pairs can be added together.
PairColumns group_by_origin(std::uint32_t zones, std::span<const std::uint32_t> origins,
                            std::span<const std::uint32_t> destinations,
                            std::span<const double> times) {
  std::vector<std::uint32_t> next(zones);
  for (const std::uint32_t origin : origins) {
    ++next[origin];
  }
  std::exclusive_scan(next.begin(), next.end(), next.begin(), std::uint32_t{0});
  PairColumns grouped{.origins = std::vector<std::uint32_t>(origins.size()),
                      .destinations = std::vector<std::uint32_t>(origins.size()),
                      .times = std::vector<double>(origins.size())};
  for (std::size_t i = 0; i < origins.size(); ++i) {
    const std::uint32_t position = next[origins[i]]++;
    grouped.origins[position] = origins[i];
    grouped.destinations[position] = destinations[i];
    grouped.times[position] = times[i];
  }
  return grouped;
}

}  // namespace

struct PairTable::State {
  /// Rows share locks in runs of 16, and each lock guards every 256th run.
  static constexpr std::uint32_t rows_per_lock = 16;

  Context context;
  Duration unit;
  std::unique_ptr<HeldRows> held;
  std::array<std::mutex, 256> locks{};

  [[nodiscard]] std::uint32_t zones() const {
    return static_cast<std::uint32_t>(held->rows.size());
  }

  void add_runs(std::span<const std::uint32_t> origins, std::span<const std::uint32_t> destinations,
                std::span<const double> times) {
    for (std::size_t begin = 0; begin < origins.size();) {
      const std::uint32_t lock_group = origins[begin] / rows_per_lock;
      const std::scoped_lock lock(locks[lock_group % locks.size()]);
      while (begin < origins.size() && origins[begin] / rows_per_lock == lock_group) {
        const std::uint32_t origin = origins[begin];
        std::size_t end = begin + 1;
        while (end < origins.size() && origins[end] == origin) {
          ++end;
        }
        PairRow& row = held->rows[origin];
        row.add({.origin = origin, .zones = zones()}, destinations.subspan(begin, end - begin),
                times.subspan(begin, end - begin));
        held->memory.touched(row.bytes());
        begin = end;
      }
    }
  }
};

PairTable::PairTable(const Context& context, std::size_t zones, Duration unit)
    : state_(std::make_unique<State>(
          context, unit,
          std::make_unique<HeldRows>(checked_zone_count(zones), memory_limit(context) / 2))) {}

PairTable::~PairTable() = default;

void PairTable::add(std::span<const std::uint32_t> origins,
                    std::span<const std::uint32_t> destinations, std::span<const double> times) {
  if (origins.size() != times.size() || destinations.size() != times.size()) {
    refuse("There are {} origins, {} destinations and {} times. Give one of each per pair.",
           origins.size(), destinations.size(), times.size());
  }
  std::uint32_t last_zone = 0;
  for (std::size_t i = 0; i < times.size(); ++i) {
    last_zone = std::max({last_zone, origins[i], destinations[i]});
  }
  if (last_zone >= state_->zones()) {
    refuse("A pair names zone {}, but the {} zones are numbered from 0.", last_zone,
           state_->zones());
  }
  std::size_t runs = 0;
  for (std::size_t i = 1; i < origins.size(); ++i) {
    runs += origins[i] != origins[i - 1] ? 1 : 0;
  }
  if (runs > state_->zones()) {
    const PairColumns grouped = group_by_origin(state_->zones(), origins, destinations, times);
    state_->add_runs(grouped.origins, grouped.destinations, grouped.times);
  } else {
    state_->add_runs(origins, destinations, times);
  }
}

bool PairTable::is_origin(std::size_t zone) const {
  return !state_->held->rows.at(zone).empty();
}

StoredTimes PairTable::finish() && {
  const std::uint32_t zones = state_->zones();
  SuppliedStatistics statistics =
      gather_statistics(state_->context, zones, {}, [&](std::uint32_t origin) {
        PairRow& row = state_->held->rows[origin];
        state_->held->memory.touched(row.bytes());
        row.finish({.origin = origin, .zones = zones});
        return SuppliedRow{row.times(0, row.size()),
                           row.is_list() ? std::optional(row.destinations()) : std::nullopt};
      });
  const TimeScale scale = choose_scale(statistics.totals, state_->unit, false);
  if (const std::size_t spilled = state_->held->memory.file_bytes(); spilled > 0) {
    note(state_->context,
         fmt::format("The times pass half the memory allowed, so {} are in a temporary file.",
                     format_bytes(spilled)));
  }
  return describe(std::make_shared<StoredPairs>(std::move(state_->held), scale),
                  std::move(statistics));
}

}  // namespace cityties
