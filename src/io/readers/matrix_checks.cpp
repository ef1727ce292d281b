#include "io/readers/matrix_checks.hpp"

#include <algorithm>
#include <cmath>

#include "core/refuse.hpp"
#include "core/resources.hpp"
#include "core/vectors.hpp"
#include "io/formats/names.hpp"
#include "travel/single_rows.hpp"

namespace cityties::io {
namespace {

class MatrixChecker {
 public:
  MatrixChecker(const Context& context, const Input& file, const StoredTimes& stored,
                const Zones& zones, const TimesFileOptions& options)
      : context_(context),
        file_(file.string()),
        stored_(stored),
        zones_(zones),
        options_(options),
        rows_(stored.times.source()) {}

  /// Zeros mostly stand for no service. They are believed if they are few, or join zones that have
  /// the same times to everywhere else and so lie in one spot.
  void check_zeros() {
    const auto zeros_of = [&](std::size_t row) {
      return stored_.by_zone[row].zeros_to_others + stored_.by_zone[row].zeros_from_others;
    };
    const std::uint32_t worst = std::ranges::max(zones_.file_rows, {}, zeros_of);
    if (options_.zeros_are_times || 10 * zeros_of(worst) <= stored_.by_zone.size() ||
        shares_a_spot(worst)) {
      return;
    }
    refuse(
        "{}: {} trips to or from '{}' take zero time, which mostly means no way. Add "
        "`unreachable=0`, or `zeros=instant` if they really take none.",
        file_, zeros_of(worst), zones_.file_ids[worst]);
  }

  /// A router's matrix that is cut off still has its short trips both ways, and a trip from a to c
  /// wherever two short trips lead from a through b to c. A sample of nearby pairs shows both.
  void check_completeness() {
    const double size = stored_.by_zone.size();
    const double present = size * (size - 1) - static_cast<double>(stored_.pairs_missing);
    std::vector<std::uint32_t> origins = zones_.file_rows;
    std::erase_if(origins, [&](std::size_t row) { return !stored_.by_zone[row].to_others; });
    if (origins.empty() || present > 0.55 * size * (size - 1)) {
      return;
    }
    NearbyPairs sample;
    for (const std::uint32_t origin : spread_sample(origins, 32)) {
      probe(origin, sample);
    }
    if (sample.pairs >= 3 && sample.both_ways == 0) {
      question_missing(context_, options_,
                       file_ + " seems to have its pairs in one direction only.",
                       "Nothing is made symmetric, so give the way back too.");
    } else if ((origins.size() >= 10 && present < 2.0 * origins.size()) ||
               (sample.shortcuts >= 10 && 2 * sample.shortcuts_present < sample.shortcuts)) {
      question_missing(context_, options_,
                       fmt::format("{} has only {:.2g}% of the pairs, and lacks many that are near "
                                   "each other, as a table of observed trips would.",
                                   file_, 100 * present / (size * (size - 1))),
                       "Give a time for every pair within the budget.");
    }
  }

  /// They must be empty, unless they may be a buffer.
  std::vector<std::uint32_t> find_never_origins(const std::vector<bool>& is_listed) const {
    const auto never =
        zones_where([](ZoneTimes times) { return !times.to_others && !times.to_itself; });
    if (never.size() == zones_.ids.size()) {
      refuse("{} has no rows of times. Check the export.", file_);
    }
    std::vector<std::uint32_t> faulty = inhabited(never);
    std::erase_if(faulty, [&](std::size_t zone) {
      return options_.allow_buffer ||
             (options_.missing_is_unreachable && is_listed[zones_.file_rows[zone]]);
    });
    if (!faulty.empty()) {
      refuse(
          "{} has no row that starts from {} with a time, though people live there. Compute their "
          "times; or add `buffer` if they only surround the study area, as people to reach{}.",
          file_, quote_some(pick(zones_.ids, faulty)),
          is_listed[zones_.file_rows[faulty.front()]]
              ? "; or `missing=unreachable` if they really reach nobody"
              : "");
    }
    return never;
  }

  void check_destinations() const {
    const auto never = inhabited(zones_where([&](ZoneTimes times) {
      // Buffer zones must be reached, and routers may take origins that are no destinations.
      return !times.from_others && !times.to_itself && times.to_others != options_.allow_buffer;
    }));
    if (!never.empty()) {
      question_missing(context_, options_,
                       fmt::format("{} never has {} as a destination, so nobody reaches {}.", file_,
                                   quote_some(pick(zones_.ids, never)), who_lives_in(never)),
                       "Compute the times to there, or remove those zones.");
    }
    if (zones_.ids.size() == 1) {
      return;
    }
    std::vector<std::uint32_t> cut_off = inhabited(zones_where([&](ZoneTimes times) {
      const bool is_buffer = options_.allow_buffer && !times.to_others && !times.to_itself;
      return !is_buffer && !(times.to_others && times.from_others);
    }));
    std::erase_if(cut_off,
                  [&](std::uint32_t zone) { return std::ranges::binary_search(never, zone); });
    if (cut_off.empty()) {
      return;
    }
    const std::string cause =
        fmt::format("{}: {} reach no other zone, or are the destination of none: {}.", file_,
                    who_lives_in(cut_off), quote_some(pick(zones_.ids, cut_off)));
    // Routers leave a few zones off their network as a rule, but not a quarter of the people.
    const auto islands =
        zones_where([](ZoneTimes times) { return !times.to_others && !times.from_others; });
    if (!options_.allow_buffer &&
        4 * people_in(islands) > people_in(indices_below(zones_.ids.size()))) {
      question_missing(context_, options_, cause, "Check that the router's map covers them.");
    } else {
      warn(context_, cause);
    }
  }

 private:
  struct NearbyPairs {
    std::size_t pairs = 0;
    std::size_t both_ways = 0;
    std::size_t shortcuts = 0;
    std::size_t shortcuts_present = 0;
  };

  std::vector<double> copy_row(std::uint32_t origin) {
    const std::span<const double> row = rows_.minutes_from(origin);
    return {row.begin(), row.end()};
  }

  bool shares_a_spot(std::uint32_t zone) {
    constexpr double tolerance_minutes = 2;
    std::vector<double> own = copy_row(zone);
    own[zone] = 0;
    std::vector<std::uint32_t> with_zeros = indices_below(own.size());
    std::erase_if(with_zeros, [&](std::size_t other) {
      return own[other] != 0 && stored_.by_zone[other].zeros_to_others == 0;
    });
    return std::ranges::all_of(spread_sample(with_zeros, 64), [&](std::uint32_t other) {
      std::vector<double> theirs = copy_row(other);
      theirs[other] = 0;
      const auto are_alike = [](double one, double two) {
        return one == two || std::abs(one - two) <= tolerance_minutes;
      };
      return (own[other] != 0 && theirs[zone] != 0) || std::ranges::equal(own, theirs, are_alike);
    });
  }

  /// Follows an origin's three shortest trips to zones that are origins too.
  void probe(std::uint32_t origin, NearbyPairs& sample) {
    const std::vector<double> direct = copy_row(origin);
    std::vector<std::uint32_t> reached = indices_below(direct.size());
    std::erase_if(reached,
                  [&](std::size_t row) { return row == origin || std::isinf(direct[row]); });
    const double longest = std::ranges::max(pick(direct, reached));
    std::erase_if(reached, [&](std::size_t row) {
      return !stored_.by_zone[row].to_others && !stored_.by_zone[row].to_itself;
    });
    std::ranges::stable_sort(reached, {}, [&](std::size_t row) { return direct[row]; });
    for (const std::uint32_t via : std::span(reached).first(std::min(reached.size(), 3UL))) {
      const std::span<const double> onward = rows_.minutes_from(via);
      ++sample.pairs;
      sample.both_ways += std::isfinite(onward[origin]) ? 1 : 0;
      for (std::size_t end = 0; end < onward.size(); ++end) {
        if (end != origin && end != via && direct[via] + onward[end] < 0.75 * longest) {
          ++sample.shortcuts;
          sample.shortcuts_present += std::isfinite(direct[end]) ? 1 : 0;
        }
      }
    }
  }

  template <class Test>
  [[nodiscard]] std::vector<std::uint32_t> zones_where(const Test& test) const {
    std::vector<std::uint32_t> found = indices_below(zones_.ids.size());
    std::erase_if(found,
                  [&](std::size_t zone) { return !test(stored_.by_zone[zones_.file_rows[zone]]); });
    return found;
  }

  /// Where no population was read, each zone counts as one person.
  [[nodiscard]] double people_in(std::span<const std::uint32_t> zones) const {
    return std::accumulate(zones.begin(), zones.end(), 0.0, [&](double sum, std::size_t zone) {
      return sum + (zones_.population.empty() ? 1 : zones_.population[zone]);
    });
  }

  [[nodiscard]] std::vector<std::uint32_t> inhabited(std::vector<std::uint32_t> zones) const {
    std::erase_if(zones, [&](std::uint32_t zone) { return people_in({&zone, 1}) == 0; });
    return zones;
  }

  [[nodiscard]] std::string who_lives_in(std::span<const std::uint32_t> zones) const {
    const std::string count =
        fmt::format("{} {}", zones.size(), zones.size() == 1 ? "zone" : "zones");
    return zones_.population.empty() ? "the people in " + count
                                     : fmt::format("{:.10g} people in {}", people_in(zones), count);
  }

  const Context& context_;
  std::string file_;
  const StoredTimes& stored_;
  const Zones& zones_;
  const TimesFileOptions& options_;
  SingleRows rows_;
};

}  // namespace

void question_missing(const Context& context, const TimesFileOptions& options,
                      const std::string& cause, std::string_view remedy) {
  if (!options.missing_is_unreachable) {
    refuse("{} {} If those pairs really have no way, add `missing=unreachable`.", cause, remedy);
  }
  warn(context, cause);
}

std::vector<std::uint32_t> spread_sample(std::span<const std::uint32_t> items, std::size_t most) {
  const std::size_t count = std::min(most, items.size());
  return collect<std::uint32_t>(indices_below(count),
                                [&](std::size_t i) { return items[i * items.size() / count]; });
}

std::vector<std::uint32_t> check_matrix(const Context& context, const Input& file,
                                        const StoredTimes& stored, const Zones& zones,
                                        const TimesFileOptions& options,
                                        const std::vector<bool>& is_listed) {
  MatrixChecker checker(context, file, stored, zones, options);
  checker.check_zeros();
  checker.check_completeness();
  std::vector<std::uint32_t> never_origins = checker.find_never_origins(is_listed);
  check_cut_off(context, file, stored, options.longest_budget, options.missing_is_unreachable);
  checker.check_destinations();
  return never_origins;
}

}  // namespace cityties::io
