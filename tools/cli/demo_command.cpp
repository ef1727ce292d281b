#include <cmath>
#include <vector>

#include "cityties/stored_times.hpp"
#include "cli/commands.hpp"
#include "cli/ties_command.hpp"

namespace cityties::cli {

/// A square city of 500 m blocks that thins out from its centre, crossed at 15 km/h.
void run_command(const CommonArguments& common, const DemoArguments& /*arguments*/) {
  using namespace std::chrono_literals;
  constexpr int side = 50;
  constexpr int count = side * side;
  constexpr int minutes_per_block = 2;
  Run run(common, "demo", {});
  claim_tie_outputs(run);

  Zones zones{.file = "demo"};
  std::vector<std::uint16_t> minutes;
  for (int from = 0; from < count; ++from) {
    const int east = from % side;
    const int north = from / side;
    zones.ids.push_back(std::to_string(from + 1));
    const double blocks_out = std::hypot(east - side / 2.0, north - side / 2.0);
    zones.population.push_back(std::round(4000 * std::exp(-blocks_out / 10)));
    for (int to = 0; to < count; ++to) {
      minutes.push_back(minutes_per_block *
                        (std::abs(to % side - east) + std::abs(to / side - north)));
    }
  }
  const MatrixView matrix{
      .values = std::span<const std::uint16_t>(minutes), .zones = count, .unit = 1min};
  const TieOptions options{.budgets = {30min, 1h, 2h}};
  const TravelTimes times = stored_matrix(run.context(), matrix).times;
  finish_ties(run, zones, options, count_ties(run.context(), times, zones.population, options));
}

}  // namespace cityties::cli
