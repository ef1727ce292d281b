#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "cityties/context.hpp"
#include "cityties/travel.hpp"
#include "core/fingerprint.hpp"
#include "cpu/rows.hpp"
#include "cuda/gpu.hpp"
#include "travel/time_scale.hpp"

namespace cityties {

/// Rough figures about a source, which serve to choose a device and a thread count, and to refuse a
/// job that cannot fit in memory.
struct SourceCosts {
  double bytes_held = 0;
  double bytes_per_reader = 0;
  /// The nanoseconds that it takes to supply one pair's time, on one core and on a GPU.
  double cpu_ns = 0;
  double gpu_ns = 0;

  SourceCosts& operator+=(const SourceCosts& other) {
    bytes_held += other.bytes_held;
    bytes_per_reader += other.bytes_per_reader;
    cpu_ns += other.cpu_ns;
    gpu_ns += other.gpu_ns;
    return *this;
  }
};

/// Supplies the rows of a travel-time matrix, where a row is the times from one origin to every
/// zone. A source knows nothing of what is done with them, so every source works with every
/// analysis.
class TravelSource : public std::enable_shared_from_this<TravelSource> {
 public:
  /// The cost of sending one byte to the GPU through pinned buffers.
  static constexpr double streaming_ns_per_byte = 0.08;

  TravelSource(std::uint32_t zones, TimeScale scale) : zones_(zones), scale_(scale) {}
  virtual ~TravelSource() = default;

  [[nodiscard]] std::uint32_t zones() const { return zones_; }
  [[nodiscard]] const TimeScale& scale() const { return scale_; }

  [[nodiscard]] virtual SourceCosts costs() const = 0;

  /// Returns a reader for one CPU thread. It must not outlive the source.
  [[nodiscard]] virtual std::unique_ptr<cpu::RowReader> reader() const = 0;

  /// Returns the rows in GPU memory. The result must not outlive the source. By default the CPU's
  /// readers make the rows, which are then copied over.
  [[nodiscard]] virtual std::shared_ptr<cuda::DeviceRows> device_rows(const Context& context) const;

  /// Implements TravelTimes::select. By default each row is read whole and picked from.
  [[nodiscard]] virtual std::shared_ptr<const TravelSource> select(
      std::span<const std::uint32_t> chosen) const;

  /// Reorders some zones, given in rising order, into the order in which this source makes their
  /// rows fastest.
  virtual void order_for_speed(std::span<std::uint32_t> /*zones*/) const {}

  /// Adds to the fingerprint everything that the times depend on. By default that is every row.
  virtual void identify(Fingerprint& fingerprint) const;

 private:
  std::uint32_t zones_;
  TimeScale scale_;
};

/// Returns a function that reads whole rows of the source on several threads.
cuda::RowFiller row_filler(const TravelSource& source, int threads);

/// Refuses a number of zones that no source can have.
std::uint32_t checked_zone_count(std::size_t zones);

}  // namespace cityties
