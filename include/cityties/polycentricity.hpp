#pragma once

// Measures how far a city is from having one centre, by the lengths of the journeys that end at
// each station, as in "Inferring urban polycentricity from the variability in human mobility
// patterns".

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

/// Joins two neighbouring stations in both directions.
struct StationLink {
  std::uint32_t first = 0;
  std::uint32_t second = 0;
};

/// Holds the distance between any two stations in hops, which is the fewest links that join them.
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
  /// Element k is the number of journeys of k + 1 hops. The numbers need not be whole.
  std::vector<double> journeys{};

  [[nodiscard]] double total() const;
};

struct Mixture {
  struct Component {
    double weight = 0;
    double mean = 0;
  };
  /// The components in order of rising mean. There are none if no journey ends here.
  std::vector<Component> components{};
  double log_likelihood = 0;
  /// The Bayesian information criterion, which counts 2K - 1 parameters for K components.
  double bic = 0;
};

struct Mixtures {
  Device device = Device::cpu;
  /// One mixture for each of the arrivals, in their order.
  std::vector<Mixture> of_arrivals{};
};

/// Fits a mixture of Poisson distributions to each of the arrivals. Expectation-maximisation starts
/// from every choice of `components` among eight means, and the most likely result is kept. Every
/// device and thread count gives the same bits.
Mixtures fit_mixtures(const Context& context, std::span<const Arrivals> arrivals,
                      std::size_t components);

struct PolycentricityOptions {
  std::uint32_t nucleus = 0;
  std::vector<std::size_t> components{1, 2, 3};
  std::size_t resamples = 1000;
  std::uint64_t seed = 1;
};

/// Relates one component's mean to a station's hops from the nucleus, the city's central station.
/// With one centre the slope would be 1.
struct ComponentTrend {
  LineFit line{};
  /// These intervals come from resampling the destinations.
  Interval intercept_interval{};
  Interval slope_interval{};
  Interval r_interval{};
  /// The line of the component's weight against the hops from the nucleus.
  LineFit weight_line{};
  /// For each station, the line that would result if that station were the nucleus.
  std::vector<LineFit> by_nucleus{};
};

struct PolycentricityFit {
  std::size_t components = 0;
  Mixtures mixtures{};
  /// The total over all the destinations.
  double log_likelihood = 0;
  double bic = 0;
  /// The number of destinations whose BIC is lowest at this number of components.
  std::size_t preferred_by = 0;
  /// One trend for each component, from the shortest journeys to the longest.
  std::vector<ComponentTrend> trends{};
};

struct Polycentricity {
  /// The indices of the arrivals that were used: those that have journeys and are connected to the
  /// nucleus, but are not at it.
  std::vector<std::uint32_t> destinations{};
  std::vector<PolycentricityFit> fits{};
};

Polycentricity measure_polycentricity(const Context& context, const Hops& hops,
                                      std::span<const Arrivals> arrivals,
                                      const PolycentricityOptions& options);

}  // namespace cityties
