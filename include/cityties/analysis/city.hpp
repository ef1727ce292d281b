#pragma once

// A city is opened once, from its zones and a source of travel times, and can then be asked any
// number of questions.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cityties/compare.hpp"
#include "cityties/files.hpp"
#include "cityties/residents.hpp"
#include "cityties/travel.hpp"

namespace cityties::analysis {

/// Give exactly one of `times`, `speeds`, `network` and `own_times`.
struct CityRequest {
  Input zones{};
  ZoneFileOptions zone_options{};
  /// The zones' outlines or coordinates, if they are in another file.
  Input geometry{};
  /// Scatters each zone's people over its area, and counts for each of them.
  bool residents = false;
  std::uint64_t seed = 1;

  /// These hold for the times or the network's links. The decimal mark holds for every file.
  PairColumnOptions columns{};

  Input times{};
  TimesFileOptions times_options{};

  /// In km/h, for trips of 1, 2, 4... km in a straight line.
  std::vector<double> speeds{};

  Input network{};
  Input nodes{};
  Attach attach = Attach::automatic;

  /// Times that the caller has made, as from a RowSource, with the zones in their file's order.
  std::optional<TravelTimes> own_times{};

  /// Rail lines, which are laid over any of the sources.
  std::vector<Input> lines{};
  LineFileOptions line_options{};
  /// Links of the network and of the lines run both ways, unless a column says otherwise.
  bool two_way = false;
};

/// All that can differ from the base. Whatever is left empty stays as it is there.
struct ScenarioRequest {
  /// If it is empty, the scenario is named after its first file.
  std::string name{};

  std::vector<Input> added_lines{};
  /// These take the place of the base's lines.
  std::vector<Input> lines{};
  std::optional<Duration> wait{};
  Input stations{};
  std::optional<Duration> line_time_unit{};
  std::optional<bool> two_way{};

  Input times{};
  std::optional<Duration> time_unit{};
  /// Another column, or another OMX matrix, of `times` or else of the base's own file.
  std::string time_column{};

  Input zones{};
  /// Another column of `zones`, or else of the base's own file.
  std::string population_column{};
};

/// What the questions to come will need. The defaults allow for any question.
struct CityUse {
  bool needs_population = true;
  /// Reads the zones' coordinates even if the travel times do not need them.
  bool draws_maps = true;
  /// If so, options for lines are accepted although the base has none.
  bool may_gain_lines = true;
  /// If so, an option for a file of times need only have an effect in some scenario.
  bool may_gain_times = false;
};

/// The base or a scenario, ready to be counted.
struct CityState {
  /// These are by resident if the city has residents, and otherwise by zone.
  Case counted;
  /// These are by zone.
  std::vector<double> population{};
  std::vector<double> opportunities{};
  /// For the base, its lines. For a scenario, all its stations but only the links of its own files.
  RailLines lines{};
  std::vector<StationWalk> station_walks{};
};

class City {
 public:
  /// Reads and checks the files, and prepares the travel times. An array in memory is not copied,
  /// and must not change while the city is in use.
  City(const Context& context, CityRequest request, CityUse use = {});

  [[nodiscard]] const Zones& zones() const { return zones_; }
  [[nodiscard]] const std::optional<Residents>& residents() const { return residents_; }

  /// Of the residents if there are any, and otherwise of the zones.
  [[nodiscard]] const Places& places() const {
    return residents_ ? residents_->places : zones_.places;
  }

  /// Whether zones that are never an origin are people to reach, with no results of their own.
  [[nodiscard]] bool has_buffer() const { return request_.times_options.allow_buffer; }

  [[nodiscard]] bool has_stations() const { return !request_.line_options.stations.empty(); }

  /// Refuses if the times may have been cut off short of the budget.
  [[nodiscard]] CityState base(const Context& context, Duration longest_budget) const;

  [[nodiscard]] std::vector<CityState> scenarios(const Context& context,
                                                 std::span<const ScenarioRequest> requests,
                                                 Duration longest_budget) const;

  /// The same city, with these columns of its zones as groups and as opportunities. Only the zones
  /// are read again. An empty name keeps the column that the city was opened with, if any.
  [[nodiscard]] City with_columns(const Context& context, const std::string& group_column,
                                  const std::string& opportunities_column,
                                  bool blank_opportunities_are_zero) const;

  /// Adds the city's buffer and its division into cities to the options.
  [[nodiscard]] TieOptions complete(TieOptions options) const;

 private:
  class ScenarioBuilder;

  /// Times before any lines are laid over them.
  struct StreetTimes {
    TravelTimes times{nullptr};
    /// Set if they were read from a file of times.
    std::optional<StoredTimes> stored{};
    std::vector<std::uint32_t> never_origins{};
    /// Options that were given, but had no effect on these times.
    std::vector<std::string> unused_options{};
    /// As in TimesFile.
    std::optional<double> percentile{};
  };

  static void require_options_used(std::span<const std::string> unused_options);
  [[nodiscard]] StreetTimes open_times(const Context& context, const CityRequest& request) const;
  [[nodiscard]] RailLines read_rail(const Context& context, std::span<const Input> files,
                                    const LineFileOptions& options) const;
  /// A walk that starts from a resident is listed under their zone.
  [[nodiscard]] std::vector<StationWalk> by_zone(std::vector<StationWalk> walks) const;

  CityRequest request_;
  Zones zones_;
  std::optional<Residents> residents_;
  RailLines lines_;
  StreetTimes street_;
  JoinedLines joined_{TravelTimes(nullptr)};
};

}  // namespace cityties::analysis
