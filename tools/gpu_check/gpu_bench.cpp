// Our side of the GPU benchmarks: gpu_bench JOB gpu|cpu FOLDER reads FOLDER/input, writes
// FOLDER/answer, both as raw doubles, and prints the seconds. gpu_jobs.py defines the jobs.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "cityties/compare.hpp"
#include "cityties/fit.hpp"
#include "cityties/lines.hpp"
#include "cityties/network.hpp"
#include "cityties/polycentricity.hpp"
#include "cityties/simulate.hpp"
#include "cityties/smacof.hpp"
#include "cityties/speed_model.hpp"
#include "cityties/stored_times.hpp"
#include "cityties/ties.hpp"
#include "core/parallel.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"

namespace {

using namespace cityties;
using namespace std::chrono_literals;

/// A job with its input built, ready to be timed.
using Prepared = std::function<std::vector<double>()>;

struct ZoneRows {
  explicit ZoneRows(std::span<const double> numbers)
      : count(numbers.size() / 3),
        east(numbers.first(count)),
        north(numbers.subspan(count, count)),
        people(numbers.last(count)) {}

  std::size_t count;
  std::span<const double> east;
  std::span<const double> north;
  std::span<const double> people;
};

Places places_of(std::span<const double> east, std::span<const double> north) {
  return {Coordinates::metres, {east.begin(), east.end()}, {north.begin(), north.end()}};
}

template <class Time>
TravelTimes street_grid_times(const Context& context, const ZoneRows& zones, Duration unit) {
  const std::size_t count = zones.count;
  const auto times = std::make_shared_for_overwrite<Time[]>(count * count);
  const auto milliseconds_per_unit = static_cast<double>(unit / 1ms);
  parallel_for(thread_count(context), count, [&](std::size_t a, std::size_t /*thread*/) {
    for (std::size_t b = 0; b < count; ++b) {
      const double metres =
          std::abs(zones.east[a] - zones.east[b]) + std::abs(zones.north[a] - zones.north[b]);
      const auto wait = static_cast<double>((a * 7919 + b * 104729) % 300'000);
      times[a * count + b] = static_cast<Time>((200 * metres + wait) / milliseconds_per_unit);
    }
  });
  const std::span<const Time> values(times.get(), count * count);
  return stored_matrix(context, {.values = values, .zones = count, .unit = unit, .owner = times})
      .times;
}

Prepared incoming_in_an_hour(const Context& context, const TravelTimes& times,
                             std::span<const double> people) {
  return [=] { return count_ties(context, times, people, {.budgets = {1h}}).budgets[0].incoming; };
}

/// With no peer to agree with, this job is first checked against the CPU.
Prepared prepare_streets(const Context& context, std::uint32_t side) {
  Network network{.nodes = std::size_t{side} * side};
  std::vector<Attachment> zones;
  for (std::uint32_t node = 0; node < network.nodes; ++node) {
    zones.push_back({.node = node});
    for (const std::uint32_t next : {node % side + 1 < side ? node + 1 : node, node + side}) {
      if (next < network.nodes) {
        const double seconds = 10 + (node * 7919 + next * 104729) % 500 / 10.0;
        network.links.push_back({node, next, seconds});
        network.links.push_back({next, node, seconds});
      }
    }
  }
  const TravelTimes times = network_times(context, network, zones);
  const std::vector<double> people(zones.size(), 20);
  count_ties({.device = context.device, .verify = true}, times, people, {.budgets = {1h}});
  return [=] { return incoming_in_an_hour(context, times, people)(); };
}

/// The whole comparison is timed, the counts of pairs included.
Prepared prepare_lines(const Context& context, std::span<const double> numbers) {
  constexpr std::uint32_t stops = 21;
  constexpr std::uint32_t stations = 20 * stops;
  const ZoneRows zones(numbers.subspan(2 * stations));
  const auto first_lines = [numbers](std::uint32_t count) {
    RailLines lines{
        .stations = places_of(numbers.first(stations), numbers.subspan(stations, stations)),
        .wait = 5min};
    for (std::uint32_t station = 0; station < count * stops; ++station) {
      const auto join = [&](std::uint32_t other, double seconds) {
        lines.links.insert(lines.links.end(),
                           {{station, other, seconds}, {other, station, seconds}});
      };
      if (station % stops > 0) {
        join(station - 1, 150);
      }
      if (station % stops == stops / 2) {
        join(stops / 2, 0);
      }
    }
    return lines;
  };
  return [=] {
    const Places places = places_of(zones.east, zones.north);
    const TravelTimes base = speed_model(places, parse_speeds("12km/h"));
    const auto with = [&](std::uint32_t count) {
      return Case{add_lines(context, base, places, first_lines(count)),
                  {zones.people.begin(), zones.people.end()}};
    };
    const Comparison result = compare(context, with(19), std::vector{with(20)},
                                      {.ties = {.budgets = {1h}}, .places = places});
    std::vector<double> incoming = result.base.budgets[0].incoming;
    std::ranges::copy(result.scenarios[0].ties.budgets[0].incoming, std::back_inserter(incoming));
    return incoming;
  };
}

Prepared prepare_bootstrap(const Context& context, std::span<const double> numbers) {
  const std::vector<Duration> budgets = parse_duration_range("5min:6h:1min");
  const auto resamples = static_cast<std::size_t>(numbers[0]);
  std::vector<FitCity> cities(102);
  for (std::size_t city = 0; city < cities.size(); ++city) {
    const auto ties = numbers.subspan(1 + cities.size() + city * budgets.size(), budgets.size());
    cities[city] = {.name = "",
                    .population = ties.back(),
                    .ties = {ties.begin(), ties.end()},
                    .indicator = numbers[1 + city]};
  }
  return [=] {
    const BudgetFit fit = fit_budget(context, budgets, cities, {.resamples = resamples});
    double mean_choice = 0;
    for (std::size_t budget = 0; budget < budgets.size(); ++budget) {
      mean_choice +=
          static_cast<double>(budget * fit.chosen[budget]) / static_cast<double>(resamples);
    }
    return std::vector{mean_choice};
  };
}

/// The distances are those among points in 12 dimensions, and the start is their first five.
Prepared prepare_smacof(const Context& context, std::span<const double> numbers) {
  constexpr std::size_t width = 12;
  const std::size_t count = numbers.size() / width;
  const auto distances = std::make_shared_for_overwrite<float[]>(count * count);
  SmacofOptions options{.steps = 1000, .extrapolate = false};
  const Embedding truth{.dimensions = width, .coordinates = {numbers.begin(), numbers.end()}};
  parallel_for(thread_count(context), count, [&](std::size_t a, std::size_t /*thread*/) {
    for (std::size_t b = 0; b < count; ++b) {
      distances[a * count + b] = static_cast<float>(truth.distance(a, b));
    }
  });
  for (std::size_t point = 0; point < count; ++point) {
    std::ranges::copy(numbers.subspan(point * width, options.dimensions),
                      std::back_inserter(options.start));
  }
  return [=] {
    const std::span<const float> values(distances.get(), count * count);
    return std::vector{smacof(context, DistanceMatrix{values, count}, options).stress()};
  };
}

/// `numbers` has a row of first point, second point and distance for each pair.
Prepared prepare_sparse_smacof(const Context& context, std::span<const double> numbers) {
  std::vector<WeightedPair> pairs;
  std::size_t points = 0;
  for (std::size_t row = 0; row < numbers.size(); row += 3) {
    pairs.push_back({static_cast<std::uint32_t>(numbers[row]),
                     static_cast<std::uint32_t>(numbers[row + 1]), numbers[row + 2]});
    points = std::max<std::size_t>(points, pairs.back().first + 1);
  }
  SmacofOptions options{.steps = 250, .extrapolate = false};
  options.start = collect(indices_below(points * options.dimensions),
                          [](double index) { return std::sin(index * index); });
  return
      [=] { return std::vector{smacof(context, DistanceList{pairs, points}, options).stress()}; };
}

Prepared prepare_mixtures(const Context& context, std::span<const double> numbers) {
  constexpr std::size_t lengths = 50;
  std::vector<Arrivals> arrivals;
  for (auto row = numbers.begin(); row != numbers.end(); row += lengths) {
    arrivals.push_back({0, {row, row + lengths}});
  }
  return [=] {
    return collect(fit_mixtures(context, arrivals, 3).of_arrivals, &Mixture::log_likelihood);
  };
}

Prepared prepare(const std::string& job, const Context& context, std::span<const double> numbers) {
  if (job == "network") {
    return prepare_streets(context, static_cast<std::uint32_t>(numbers[0]));
  }
  if (job == "smacof") {
    return prepare_smacof(context, numbers);
  }
  if (job == "smacof_sparse") {
    return prepare_sparse_smacof(context, numbers);
  }
  if (job == "mixtures") {
    return prepare_mixtures(context, numbers);
  }
  if (job == "bootstrap") {
    return prepare_bootstrap(context, numbers);
  }
  if (job == "lines") {
    return prepare_lines(context, numbers);
  }
  const ZoneRows zones(numbers);
  if (job == "simulate") {
    return [=] {
      const TravelTimes times = speed_model(places_of(zones.east, zones.north), parse_speeds("v2"));
      const SimulationOptions options{.budgets = {1h}, .replicates = 1000};
      return std::vector{
          simulate(context, times, std::vector<double>(zones.count, 1), options).ties.mean()};
    };
  }
  if (job == "speed_model") {
    const Places places = places_of(zones.east, zones.north);
    return incoming_in_an_hour(context, speed_model(places, parse_speeds("v2")), zones.people);
  }
  TravelTimes times = job == "float32" ? street_grid_times<float>(context, zones, 1min)
                                       : street_grid_times<std::uint16_t>(
                                             context, zones, job == "seconds" ? 1s : 60s);
  if (context.device == Device::gpu && job != "minutes_streamed") {
    times = times.keep_on_gpu(context);
  }
  return incoming_in_an_hour(context, times, zones.people);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const std::filesystem::path folder = arguments.at(2);
  std::vector<double> numbers(std::filesystem::file_size(folder / "input") / sizeof(double));
  std::ifstream(folder / "input", std::ios::binary)
      .read(reinterpret_cast<char*>(numbers.data()), std::span(numbers).size_bytes());

  const Context context{.device = arguments[1] == "gpu" ? Device::gpu : Device::cpu};
  const Prepared job = prepare(arguments[0], context, numbers);
  const std::vector<double> answer = job();
  std::ofstream(folder / "answer", std::ios::binary)
      .write(reinterpret_cast<const char*>(answer.data()), std::span(answer).size_bytes());

  std::vector<double> seconds;
  for (int repeat = 0; repeat < 3; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    if (job() != answer) {
      throw std::runtime_error("The answer changed between runs.");
    }
    seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(seconds);
  fmt::print("{{\"seconds\": {}}}\n", seconds[1]);
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
  return 1;
}
