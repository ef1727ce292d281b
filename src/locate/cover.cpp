#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>
#include <queue>

#include "cityties/locate.hpp"
#include "core/plugin.hpp"
#include "core/refuse.hpp"
#include "core/vectors.hpp"
#include "locate/timed_search.hpp"

namespace cityties {
namespace {

/// Repeatedly chooses the site that adds the most users. A site's gain can only shrink as others
/// are added, so it is recounted only when it reaches the top of the queue.
Cover choose_greedily(const Visitors& visitors, std::span<const std::uint32_t> candidates,
                      std::size_t wanted) {
  std::vector<std::uint8_t> is_covered(visitors.places_of_user.size());
  const auto gain_of = [&](std::uint32_t place) -> std::size_t {
    return std::ranges::count_if(visitors.of_place[place],
                                 [&](std::size_t user) { return is_covered[user] == 0; });
  };
  // This bounds the optimum, because no K sites can add more users than the K largest gains
  // together.
  const auto bound_given = [&](std::size_t covered) {
    std::vector<std::size_t> gains = collect<std::size_t>(candidates, gain_of);
    const auto end = gains.begin() + std::min(wanted, gains.size());
    std::ranges::nth_element(gains, end, std::greater{});
    return std::reduce(gains.begin(), end, covered);
  };
  // Indices are negated, so that the lowest comes first among equal gains.
  std::priority_queue<std::pair<std::size_t, std::int64_t>> queue;
  for (const std::uint32_t place : candidates) {
    queue.emplace(visitors.of_place[place].size(), -std::int64_t{place});
  }

  Cover cover{.bound = bound_given(0)};
  while (cover.sites.size() < wanted && !queue.empty() && queue.top().first > 0) {
    const auto [old_gain, minus_place] = queue.top();
    const auto place = static_cast<std::uint32_t>(-minus_place);
    queue.pop();
    if (const std::size_t gain = gain_of(place); gain < old_gain) {
      queue.emplace(gain, minus_place);
      continue;
    }
    for (const std::uint32_t user : visitors.of_place[place]) {
      is_covered[user] = 1;
    }
    cover.sites.push_back(place);
    cover.gains.push_back(old_gain);
    cover.covered += old_gain;
    if (std::has_single_bit(cover.sites.size()) || cover.sites.size() == wanted) {
      cover.bound = std::min(cover.bound, bound_given(cover.covered));
    }
  }
  return cover;
}

}  // namespace

Visitors::Visitors(std::size_t users, std::size_t places, std::span<const Visit> visits)
    : of_place(places), places_of_user(users) {
  for (const Visit visit : visits) {
    if (visit.user >= users || visit.place >= places) {
      refuse("User {} visits place {}, but there are {} and {}, counting from 0.", visit.user,
             visit.place, users, places);
    }
    places_of_user[visit.user].push_back(visit.place);
  }
  for (std::uint32_t user = 0; user < users; ++user) {
    std::vector<std::uint32_t>& visited = places_of_user[user];
    std::ranges::sort(visited);
    visited.erase(std::ranges::unique(visited).begin(), visited.end());
    for (const std::uint32_t place : visited) {
      of_place[place].push_back(user);
    }
  }
}

Cover choose_sites(const Context& context, const Visitors& visitors, const CoverOptions& options) {
  const std::size_t places = visitors.of_place.size();
  const std::size_t users = std::ranges::count_if(
      visitors.places_of_user, [](const auto& visited) { return !visited.empty(); });
  if (options.sites < 1 || options.sites > places || users == 0) {
    refuse("{} sites were asked for, among {} places with {} visitors. Give 1 to {}.",
           options.sites, places, users, places);
  }
  Cover cover = choose_greedily(visitors, indices_below(places), options.sites);
  cover.greedy_covered = cover.covered;
  // Each greedy site takes at least 1/K of what the best K would still add.
  const double guarantee = 1 - std::pow(1 - 1.0 / options.sites, options.sites);
  cover.bound =
      std::min({cover.bound, users, static_cast<std::size_t>(cover.covered / guarantee + 1e-6)});
  if (!options.exact_time_limit || cover.covered == cover.bound) {
    return cover;
  }

  const ExactCover exact = search_within(context, *options.exact_time_limit,
                                         load_plugin<CoverSolver>("highs"), visitors, cover.sites);
  if (Cover better = choose_greedily(visitors, exact.sites, options.sites);
      better.covered > cover.covered) {
    cover.sites = std::move(better.sites);
    cover.gains = std::move(better.gains);
    cover.covered = better.covered;
  }
  if (exact.bound + 1e-3 >= cover.covered && exact.bound < cover.bound) {
    cover.bound = static_cast<std::size_t>(exact.bound + 1e-3);
  }
  return cover;
}

}  // namespace cityties
