#pragma once

// The command line, parsed into the library's own option types.

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cityties/compare.hpp"
#include "cityties/context.hpp"
#include "cityties/files.hpp"
#include "cityties/fit_files.hpp"
#include "cityties/matrix.hpp"
#include "cityties/samples.hpp"
#include "cityties/simulate.hpp"
#include "cityties/surrogate.hpp"
#include "cityties/ties.hpp"

namespace cityties::cli {

/// What every command takes.
struct CommonArguments {
  Context context;
  bool json = false;
  std::filesystem::path output;
  /// As typed, for the summary.
  std::vector<std::string> words;
};

/// Zones and a travel source.
struct CityArguments {
  std::filesystem::path zones;
  ZoneFileOptions zone_options;
  std::filesystem::path geometry;
  bool residents = false;
  std::uint64_t seed = 1;

  /// For the times or the network's links.
  PairColumnOptions columns;

  std::filesystem::path times;
  TimesFileOptions times_options;
  bool missing_is_unreachable = false;

  std::vector<double> speeds;

  std::filesystem::path network;
  std::filesystem::path nodes;
  Attach attach = Attach::automatic;

  std::vector<std::filesystem::path> lines;
  LineFileOptions line_options;

  /// Some may be empty.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;
};

struct DemoArguments {};

struct StudyArguments {
  CityArguments city;
  TieOptions options;
  std::vector<std::string> reach_from;
};

struct ScenarioArguments {
  std::string name{};
  std::vector<std::filesystem::path> lines{};
  std::filesystem::path times{};
  std::filesystem::path zones{};
};

struct CompareArguments : StudyArguments {
  std::vector<ScenarioArguments> scenarios;
  std::optional<BudgetPrior> prior;
};

struct TiesArguments : StudyArguments {
  std::optional<double> sample_of;
  Estimator estimator = Estimator::unbiased;
};

struct MatrixArguments {
  CityArguments city;
  MatrixOptions options;
};

struct SimulateArguments {
  /// Has the speeds and the seed of a surrogate city too.
  CityArguments city;
  std::size_t people = 0;
  std::vector<Settlement> layout = parse_layout("gaussian:6km");
  SimulationOptions options;
  bool validate = false;
};

struct FitArguments {
  std::vector<std::filesystem::path> curves;
  std::filesystem::path cities;
  FitFileOptions columns;
  FitOptions options;
};

struct Arguments {
  CommonArguments common;
  std::variant<DemoArguments, TiesArguments, MatrixArguments, CompareArguments, SimulateArguments,
               FitArguments>
      command;
};

/// Empty if help or the version was asked for, and has been printed. Bad usage throws InputError.
std::optional<Arguments> parse_arguments(int argc, char** argv);

}  // namespace cityties::cli
