#include "ties/tally.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"

namespace cityties {
namespace {

/// Nobody has this many ties: psi(S + 2) - psi(2) < 28 for a trillion others.
constexpr double most_ties_per_person = 32;
constexpr double fraction_scale = 0x1p32;

}  // namespace

double ties_per_person(double others) {
  if (others < 30) {
    return others * near_tie_probability(0, others);
  }
  constexpr double psi_of_2 = 0.42278433509846714;
  const double a = 1 / (others + 2);
  const double a2 = a * a;
  return std::log(others + 2) - a / 2 - a2 * (1.0 / 12 - a2 * (1.0 / 120 - a2 * (1.0 / 252))) -
         psi_of_2;
}

std::size_t Tally::words_needed(const Plan& plan) {
  const RankingJob& job = plan.job;
  return (job.bands.size() + plan.kept_limits.size()) * job.zones() +
         2 * (job.city_starts.size() - 1) * job.limits.size();
}

Tally::Tally(const Plan& plan)
    : plan_(plan),
      words_(words_needed(plan)),
      reach_start_(plan.job.bands.size() * plan.job.zones()),
      totals_start_(reach_start_ + plan.kept_limits.size() * plan.job.zones()) {}

void Tally::add_rows(int threads, Range origins, std::span<const FixedPeople> reach) {
  const RankingJob& job = plan_.job;
  const std::size_t limits = job.limits.size();
  const std::size_t chunk_rows = std::max<std::size_t>(64, 8192 / limits);
  parallel_chunks(
      threads, origins.size(), chunk_rows,
      [&](std::uint32_t begin, std::uint32_t end, std::size_t /*thread*/) {
        for (std::size_t kept = 0; kept < plan_.kept_limits.size(); ++kept) {
          FixedPeople* zones = &words_[reach_start_ + kept * job.zones() + origins.begin];
          for (std::size_t row = begin; row < end; ++row) {
            zones[row] = reach[row * limits + plan_.kept_limits[kept]];
          }
        }
        add_totals({origins.begin + begin, origins.begin + end}, &reach[begin * limits]);
      });
}

void Tally::add_totals(Range origins, const FixedPeople* reach) {
  const RankingJob& job = plan_.job;
  const std::size_t limits = job.limits.size();
  std::vector<std::uint64_t> sums(2 * limits);
  const auto city_of = [&](std::uint32_t zone) -> std::size_t {
    return std::ranges::upper_bound(job.city_starts, zone) - job.city_starts.begin() - 1;
  };
  std::size_t city = city_of(origins.begin);
  for (std::uint32_t origin = origins.begin; origin < origins.end; ++origin, reach += limits) {
    std::int64_t whole = 0;
    std::int64_t fraction = 0;
    for (std::size_t limit = 0; limit < limits; ++limit) {
      if (limit == 0 || reach[limit] != reach[limit - 1]) {
        const double ties = job.seekers[origin] / most_ties_per_person *
                            ties_per_person(to_people(reach[limit], job.people_per_unit));
        whole = static_cast<std::int64_t>(ties);
        fraction = static_cast<std::int64_t>((ties - static_cast<double>(whole)) * fraction_scale);
      }
      sums[2 * limit] += whole;
      sums[2 * limit + 1] += fraction;
    }
    if (origin + 1 == origins.end || origin + 1 == job.city_starts[city + 1]) {
      for (std::size_t i = 0; i < sums.size(); ++i) {
        std::atomic_ref(words_[totals_start_ + city * sums.size() + i])
            .fetch_add(std::exchange(sums[i], 0), std::memory_order_relaxed);
      }
      city = city_of(origin + 1);
    }
  }
}

double Tally::reachable(std::size_t kept, std::uint32_t zone) const {
  return to_people(words_[reach_start_ + kept * plan_.job.zones() + zone],
                   plan_.job.people_per_unit);
}

double Tally::received(std::size_t band, std::uint32_t zone) const {
  FixedTies sum = 0;
  for (std::size_t nearer = 0; nearer <= band; ++nearer) {
    sum += words_[nearer * plan_.job.zones() + zone];
  }
  return static_cast<double>(sum) / plan_.units_per_tie;
}

double Tally::total(std::size_t city, std::size_t limit) const {
  const std::uint64_t* sum = &words_[totals_start_ + 2 * (city * plan_.job.limits.size() + limit)];
  const double scaled = static_cast<double>(sum[0]) + static_cast<double>(sum[1]) / fraction_scale;
  return scaled * most_ties_per_person / plan_.units_per_tie;
}

}  // namespace cityties
