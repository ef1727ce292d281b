#pragma once

// How far a city is from having one centre, by the lengths of the journeys that end at each
// station, as in "Inferring urban polycentricity from the variability in human mobility patterns".

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "cityties/context.hpp"
#include "cityties/statistics.hpp"

namespace cityties {

inline constexpr std::size_t max_graph_stations = 30'000;
inline constexpr std::size_t max_journey_hops = 500;
inline constexpr std::size_t max_components = 5;
inline constexpr std::size_t max_station_resamples = 1'000'000;

/// Two stations that are next to each other, either way.
struct StationLink {
  std::uint32_t first = 0;
  std::uint32_t second = 0;
};

/// The fewest links between any two stations.
class Hops {
 public:
  static constexpr std::uint16_t unconnected = 0xffff;

  Hops(const Context& context, std::size_t stations, std::span<const StationLink> links);

  [[nodiscard]] std::size_t stations() const { return stations_; }
  [[nodiscard]] std::uint16_t between(std::size_t from, std::size_t to) const {
    return hops_[from * stations_ + to];
  }

 private:
  std::size_t stations_;
  std::vector<std::uint16_t> hops_;
};

/// The journeys that end at one place. Several may share a station of the graph.
struct Arrivals {
  std::uint32_t station = 0;
  /// [hops - 1]; they need not be whole.
  std::vector<double> journeys{};

  [[nodiscard]] double total() const;
};

struct Mixture {
  struct Component {
    double weight = 0;
    double mean = 0;
  };
  /// From the shortest mean. Empty where no journey ends.
  std::vector<Component> components{};
  double log_likelihood = 0;
  /// With 2K - 1 parameters.
  double bic = 0;
};

struct Mixtures {
  Device device = Device::cpu;
  /// In the order of the arrivals.
  std::vector<Mixture> of_arrivals{};
};

/// The most likely mixtures of Poisson distributions that EM reaches from every choice of
/// `components` among eight means. Every device and thread count gives the same bits.
Mixtures fit_mixtures(const Context& context, std::span<const Arrivals> arrivals,
                      std::size_t components);

struct PolycentricityOptions {
  std::uint32_t nucleus = 0;
  std::vector<std::size_t> components{1, 2, 3};
  std::size_t resamples = 1000;
  std::uint64_t seed = 1;
};

/// One component's mean against hops to the nucleus. With one centre the slope would be 1.
struct ComponentTrend {
  LineFit line{};
  /// From resampling the destinations.
  Interval intercept_interval{};
  Interval slope_interval{};
  Interval r_interval{};
  /// Its weight against the same.
  LineFit weight_line{};
  /// [station]: the line if that were the nucleus.
  std::vector<LineFit> by_nucleus{};
};

struct PolycentricityFit {
  std::size_t components = 0;
  Mixtures mixtures{};
  /// Over the destinations.
  double log_likelihood = 0;
  double bic = 0;
  /// How many of them have their lowest BIC at this number of components.
  std::size_t preferred_by = 0;
  /// From proximal to distal.
  std::vector<ComponentTrend> trends{};
};

struct Polycentricity {
  /// Into the arrivals: those that have journeys and are connected to the nucleus, but not at it.
  std::vector<std::uint32_t> destinations{};
  std::vector<PolycentricityFit> fits{};
};

Polycentricity measure_polycentricity(const Context& context, const Hops& hops,
                                      std::span<const Arrivals> arrivals,
                                      const PolycentricityOptions& options);

}  // namespace cityties
