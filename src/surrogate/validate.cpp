#include <array>
#include <numeric>

#include "cityties/samples.hpp"
#include "cityties/simulate.hpp"
#include "cityties/speed_model.hpp"
#include "cityties/surrogate.hpp"
#include "core/parallel.hpp"
#include "core/resources.hpp"

namespace cityties {
namespace {

constexpr std::size_t sample_size = 150;

std::vector<ValidatedCity> paper_cities() {
  using namespace std::chrono_literals;
  std::vector<ValidatedCity> cities;
  for (const std::size_t people : {300, 500, 800, 1200}) {
    for (const char* layout :
         {"uniform:45km", "gaussian:3km", "gaussian:6km", "gaussian:9km", "gaussian:12km"}) {
      for (const char* speeds : {"v1", "v2", "v3"}) {
        for (const Duration budget : {1h, 2h}) {
          cities.push_back(
              {.people = people, .layout = layout, .speeds = speeds, .budget = budget});
        }
      }
    }
  }
  return cities;
}

Device validate_city(const Context& context, std::size_t replicates, std::uint64_t seed,
                     ValidatedCity& city) {
  const TravelTimes times = speed_model(
      draw_city(context, parse_layout(city.layout), city.people, seed), parse_speeds(city.speeds));
  const Simulation simulation =
      simulate(context, times, std::vector<double>(city.people, 1),
               {.budgets = {city.budget}, .replicates = replicates, .seed = seed});
  city.ties = simulation.ties;

  std::vector<std::uint32_t> first_people(
      sample_size);  // the first people are a random sample, as all are drawn alike
  std::iota(first_people.begin(), first_people.end(), 0);
  const auto estimate = [&](Estimator estimator) {
    return estimate_ties(context, times.select(first_people), static_cast<double>(city.people),
                         estimator, {.curve = {city.budget}})
        .curve()
        .front();
  };
  city.paper_estimate = estimate(Estimator::paper);
  city.unbiased_estimate = estimate(Estimator::unbiased);
  return simulation.device;
}

}  // namespace

Validation validate_model(const Context& context, std::size_t replicates, std::uint64_t seed) {
  Validation validation{.cities = paper_cities()};
  // The cities are small, so on the CPU each has a thread to itself.
  const bool on_gpu = context.device == Device::gpu;
  const Context each{.device = on_gpu ? Device::gpu : Device::cpu,
                     .threads = 1,
                     .memory_bytes = context.memory_bytes / thread_count(context),
                     .verify = context.verify};
  const std::size_t count = validation.cities.size();
  parallel_for(
      on_gpu ? 1 : thread_count(context), count, [&](std::size_t index, std::size_t thread) {
        const Device device =
            validate_city(each, replicates, seed * count + index, validation.cities[index]);
        if (thread == 0) {
          validation.device = device;
          report_progress(context, "Simulating cities",
                          static_cast<double>(index) / static_cast<double>(count));
        }
      });
  return validation;
}

}  // namespace cityties
