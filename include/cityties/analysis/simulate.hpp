#pragma once

// Playing the model out, in a real city or a surrogate one.

#include <string>
#include <vector>

#include "cityties/analysis/city.hpp"
#include "cityties/analysis/tables.hpp"
#include "cityties/simulate.hpp"
#include "cityties/surrogate.hpp"

namespace cityties::analysis {

/// A city that is drawn at random, with the seed of the simulation.
struct SurrogateRequest {
  std::size_t people = 0;
  std::vector<Settlement> layout = parse_layout("gaussian:6km");
  /// As in CityRequest.
  std::vector<double> speeds{};
};

struct SimulationStudy {
  /// [zone], in whole people. In a surrogate city each person is a zone.
  std::vector<double> population{};
  Places places{};
  /// [zone]; empty for a surrogate city.
  std::vector<std::string> zone_ids{};
  IdSource id_source{};
  SimulationOptions options{};
  Simulation simulation{};

  [[nodiscard]] double people() const;
};

SimulationStudy simulate(const Context& context, const City& city,
                         const SimulationOptions& options);
SimulationStudy simulate(const Context& context, CityRequest city,
                         const SimulationOptions& options);
SimulationStudy simulate(const Context& context, const SurrogateRequest& city,
                         const SimulationOptions& options);

/// replicates and people; with SimulationOptions::keep_network, degrees and edges too.
Tables tables(const SimulationStudy& study);

/// validation, of the result of validate_model.
Tables tables(const Validation& validation);

/// The ties of all the validated cities together.
Sampling pooled_ties(const Validation& validation);

}  // namespace cityties::analysis
