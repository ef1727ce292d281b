#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "cityties/context.hpp"

namespace cityties {

inline constexpr std::size_t max_zones = 500'000'000;

class TravelSource;

/// The time from each zone to each zone, whether it is stored or computed. It never changes, and is
/// cheap to copy. To supply times from code of your own, see row_source.hpp.
class TravelTimes {
 public:
  explicit TravelTimes(std::shared_ptr<const TravelSource> source);

  [[nodiscard]] std::size_t zones() const;

  /// Returns the times among some of the zones. Zone i of the result is zone `chosen[i]` of this.
  [[nodiscard]] TravelTimes select(std::span<const std::uint32_t> chosen) const;

  /// Returns the same times with a copy held in GPU memory, which speeds up many counts on one
  /// matrix.
  [[nodiscard]] TravelTimes keep_on_gpu(const Context& context) const;

  [[nodiscard]] const TravelSource& source() const { return *source_; }

 private:
  std::shared_ptr<const TravelSource> source_;
};

}  // namespace cityties
