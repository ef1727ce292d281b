#pragma once

// The command line, parsed into the library's own option types.

#include <algorithm>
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
#include "cityties/network_files.hpp"
#include "cityties/samples.hpp"
#include "cityties/simulate.hpp"
#include "cityties/surrogate.hpp"
#include "cityties/ties.hpp"
#include "report/communities_report.hpp"

namespace cityties::cli {

struct Capture;

/// Each command's arguments list their inputs, given or not.
using Inputs = std::vector<Input*>;

inline Inputs joined(Inputs inputs, std::vector<Input>& more) {
  for (Input& input : more) {
    inputs.push_back(&input);
  }
  return inputs;
}

/// What every command takes.
struct CommonArguments {
  Context context;
  bool json = false;
  /// Whether to run by itself even if a launcher started other processes too.
  bool alone = false;
  std::filesystem::path output;
  /// Of the files in that folder.
  std::string table_extension = ".csv";
  std::string map_extension = ".geojson";
  /// For a caller in the same process: nothing is printed, and the results go here too.
  Capture* capture = nullptr;
  /// As typed, for the summary.
  std::vector<std::string> words;
};

/// Zones and a travel source.
struct CityArguments {
  Input zones;
  ZoneFileOptions zone_options;
  Input geometry;
  bool residents = false;
  std::uint64_t seed = 1;

  /// For the times or the network's links.
  PairColumnOptions columns;

  Input times;
  TimesFileOptions times_options;

  std::vector<double> speeds;

  Input network;
  Input nodes;
  Attach attach = Attach::automatic;
  /// For the network and the lines.
  bool two_way = false;

  std::vector<Input> lines;
  LineFileOptions line_options;

  /// Whether a scenario will read other times, or more lines, with these options.
  bool has_scenario_times = false;
  bool has_scenario_lines = false;

  Inputs inputs() {
    return joined({&zones, &geometry, &times, &network, &nodes, &line_options.stations}, lines);
  }
};

struct DemoArguments {
  static Inputs inputs() { return {}; }
};

struct StudyArguments {
  CityArguments city;
  TieOptions options;
  std::vector<std::string> reach_from;
};

struct ScenarioArguments {
  std::string name{};
  std::vector<Input> lines{};
  Input times{};
  std::optional<Duration> time_unit{};
  Input zones{};

  Inputs inputs() {
    Inputs all = joined({}, lines);
    all.insert(all.end(), {&times, &zones});
    return all;
  }
};

struct CompareArguments : StudyArguments {
  std::vector<ScenarioArguments> scenarios;
  std::optional<BudgetPrior> prior;

  Inputs inputs() {
    Inputs all = city.inputs();
    for (ScenarioArguments& scenario : scenarios) {
      std::ranges::copy(scenario.inputs(), std::back_inserter(all));
    }
    return all;
  }
};

struct TiesArguments : StudyArguments {
  std::optional<double> sample_of;
  Estimator estimator = Estimator::unbiased;

  Inputs inputs() { return city.inputs(); }
};

struct MatrixArguments {
  CityArguments city;
  MatrixOptions options;

  Inputs inputs() { return city.inputs(); }
};

struct SimulateArguments {
  /// Has the speeds and the seed of a surrogate city too.
  CityArguments city;
  std::size_t people = 0;
  std::vector<Settlement> layout = parse_layout("gaussian:6km");
  SimulationOptions options;
  bool validate = false;

  Inputs inputs() { return city.inputs(); }
};

struct FitArguments {
  std::vector<Input> curves;
  Input cities;
  FitFileOptions columns;
  FitOptions options;

  Inputs inputs() { return joined({&cities}, curves); }
};

struct EmbedArguments {
  Input flows;
  Input distances;
  Input weights;
  Input start;
  Input nodes;
  NetworkColumns columns;
  FlowOptions network;
  ManifoldOptions options;
  std::optional<std::size_t> steps;
  std::optional<double> tolerance;

  Inputs inputs() { return {&flows, &distances, &weights, &start, &nodes}; }
};

struct LocateArguments {
  Input visits;
  Input nodes;
  NetworkColumns columns;
  std::size_t sites = 0;
  bool exact = false;
  Duration time_limit = std::chrono::minutes(1);
  bool sites_only = false;
  std::uint64_t seed = 1;

  Inputs inputs() { return {&visits, &nodes}; }
};

struct SpreadArguments {
  Input flows;
  Input nodes;
  Input cases;
  Input adjacency;
  NetworkColumns columns;
  std::string cases_column;
  std::string origin;
  std::optional<PlanePoint> origin_at;

  Inputs inputs() { return {&flows, &nodes, &cases, &adjacency}; }
};

struct PolycentricityArguments {
  Input links;
  Input nodes;
  Input journeys;
  Input histograms;
  NetworkColumns columns;
  JourneyOptions when;
  std::string nucleus;
  PolycentricityOptions options;

  Inputs inputs() { return {&links, &nodes, &journeys, &histograms}; }
};

struct CommunityArguments {
  std::vector<Input> edges;
  SocialFileOptions files;
  NetworkColumns columns;
  CommunityOptions options;
  std::size_t draws = 1000;
  std::vector<std::size_t> sizes;
  std::vector<report::TargetCity> targets;
  bool growth = false;

  Inputs inputs() { return joined(joined({}, edges), files.partitions); }
};

struct Arguments {
  CommonArguments common;
  std::variant<DemoArguments, TiesArguments, MatrixArguments, CompareArguments, SimulateArguments,
               FitArguments, EmbedArguments, LocateArguments, SpreadArguments,
               PolycentricityArguments, CommunityArguments>
      command;
};

/// Empty if help or the version was asked for, and has been printed. Bad usage throws InputError.
std::optional<Arguments> parse_arguments(const std::vector<std::string>& words);

}  // namespace cityties::cli
