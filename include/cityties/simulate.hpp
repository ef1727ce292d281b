#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "cityties/context.hpp"
#include "cityties/duration.hpp"
#include "cityties/travel.hpp"

namespace cityties {

inline constexpr std::size_t max_simulated_people = 16'000'000;
inline constexpr std::size_t max_replicates = 10'000'000;

struct SimulationOptions {
  /// One independent attribute for each.
  std::vector<Duration> budgets{};
  std::size_t replicates = 30;
  std::uint64_t seed = 1;
  bool keep_network = false;
};

/// People are numbered from 0, zone by zone.
struct Tie {
  std::uint32_t from = 0;
  std::uint32_t to = 0;

  friend auto operator<=>(const Tie&, const Tie&) = default;
};

/// The ties of each replicate, and what they come to.
struct Sampling {
  std::vector<std::uint64_t> totals{};
  /// From count_ties.
  double expected = 0;

  [[nodiscard]] double mean() const;
  /// NaN for one replicate.
  [[nodiscard]] double standard_deviation() const;
  [[nodiscard]] double standard_error() const;
};

struct SimulatedAttribute {
  Duration budget{};
  Sampling ties{};
  /// [degree]: the people who had it, summed over the replicates.
  std::vector<std::uint64_t> out_degrees{};
  std::vector<std::uint64_t> in_degrees{};
  /// The first replicate's ties in order, if they were to be kept.
  std::vector<Tie> network{};
};

struct Simulation {
  Device device = Device::cpu;
  /// Over all the attributes.
  Sampling ties{};
  std::vector<SimulatedAttribute> attributes{};
};

/// Draws attributes and plays out the model's four principles; no probability of a tie is used.
/// Populations must be whole. A seed gives the same counts on any device and thread count.
Simulation simulate(const Context& context, const TravelTimes& times,
                    std::span<const double> population, const SimulationOptions& options);

struct ValidatedCity {
  std::size_t people = 0;
  std::string layout;
  std::string speeds;
  Duration budget{};
  Sampling ties{};
  /// From a sample of 150: by equation 10, and by Estimator::unbiased.
  double paper_estimate = 0;
  double unbiased_estimate = 0;
};

struct Validation {
  Device device = Device::cpu;
  std::vector<ValidatedCity> cities{};
};

/// The experiment of the paper's figure 2a: 4 sizes, 5 layouts, 3 speed vectors and 2 budgets.
Validation validate_model(const Context& context, std::size_t replicates, std::uint64_t seed);

}  // namespace cityties
