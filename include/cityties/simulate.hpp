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
  /// Each budget is simulated with an independent attribute of its own.
  std::vector<Duration> budgets{};
  std::size_t replicates = 30;
  std::uint64_t seed = 1;
  bool keep_network = false;
};

/// A tie from one person to another. People are numbered from 0, zone by zone.
struct Tie {
  std::uint32_t from = 0;
  std::uint32_t to = 0;

  friend auto operator<=>(const Tie&, const Tie&) = default;
};

/// The total ties of each replicate, and their statistics.
struct Sampling {
  std::vector<std::uint64_t> totals{};
  /// The exact expectation, as count_ties gives it.
  double expected = 0;

  [[nodiscard]] double mean() const;
  /// This is NaN if there is only one replicate.
  [[nodiscard]] double standard_deviation() const;
  [[nodiscard]] double standard_error() const;
};

struct SimulatedAttribute {
  Duration budget{};
  Sampling ties{};
  /// Element d is the number of people who had d ties, summed over the replicates.
  std::vector<std::uint64_t> out_degrees{};
  std::vector<std::uint64_t> in_degrees{};
  /// The sorted ties of the first replicate, if the options asked to keep them.
  std::vector<Tie> network{};
};

struct Simulation {
  Device device = Device::cpu;
  /// The ties of all the attributes together.
  Sampling ties{};
  std::vector<SimulatedAttribute> attributes{};
};

/// Simulates the model directly: it draws everybody's attributes and finds the ties that result,
/// without using the formula for their probability. Populations must be whole. A seed gives the
/// same counts on any device and thread count.
Simulation simulate(const Context& context, const TravelTimes& times,
                    std::span<const double> population, const SimulationOptions& options);

struct ValidatedCity {
  std::size_t people = 0;
  std::string layout;
  std::string speeds;
  Duration budget{};
  Sampling ties{};
  /// Two estimates from a sample of 150 people: by equation 10, and by Estimator::unbiased.
  double paper_estimate = 0;
  double unbiased_estimate = 0;
};

struct Validation {
  Device device = Device::cpu;
  std::vector<ValidatedCity> cities{};
};

/// Repeats the experiment of the paper's figure 2a, with 4 sizes, 5 layouts, 3 speed vectors and 2
/// budgets.
Validation validate_model(const Context& context, std::size_t replicates, std::uint64_t seed);

}  // namespace cityties
