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

#include "cityties/stored_times.hpp"
#include "cityties/ties.hpp"
#include "core/parallel.hpp"
#include "core/resources.hpp"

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
  return stored_matrix(context, {.values = values, .zones = count, .unit = unit, .owner = times}).times;
}

Prepared incoming_in_an_hour(const Context& context, const TravelTimes& times,
                             std::span<const double> people) {
  return [=] { return count_ties(context, times, people, {.budgets = {1h}}).budgets[0].incoming; };
}

Prepared prepare(const std::string& job, const Context& context, std::span<const double> numbers) {
  const ZoneRows zones(numbers);
  TravelTimes times = job == "float32"
                          ? street_grid_times<float>(context, zones, 1min)
                          : street_grid_times<std::uint16_t>(context, zones, job == "seconds" ? 1s : 60s);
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
    seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(seconds);
  fmt::print("{{\"seconds\": {}}}\n", seconds[1]);
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
  return 1;
}
