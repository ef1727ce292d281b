#include "cityties/analysis/study.hpp"

#include "analysis/tie_rows.hpp"

namespace cityties::analysis {
namespace {

/// [row]: the zones whose ties per person move in one direction, which is 1 for up or -1 for down.
std::vector<Headcount> count_moving(const TieRows& rows, int direction, const Values& before,
                                    const Values& after, const Values& people) {
  constexpr double rounding_percent = 1e-8;
  Values moves(people.size());
  for (std::size_t zone = 0; zone < people.size(); ++zone) {
    const bool rises_from_nothing = direction > 0 && before[zone] == 0 && after[zone] > 0;
    const double percent = percent_change(before[zone], after[zone]);
    moves[zone] = direction * percent > rounding_percent || rises_from_nothing ? 1 : 0;
  }
  const Values zones = rows.sum(moves);
  const Values residents = rows.sum(combine(moves, people, std::multiplies{}));
  return collect<Headcount>(indices_below(zones.size()), [&](std::size_t row) {
    return Headcount{static_cast<std::size_t>(zones[row]), residents[row]};
  });
}

std::vector<ReachChange> reach_changes(const Values& base, const Values& scenario) {
  return collect<ReachChange>(indices_below(base.size()), [&](std::size_t row) {
    return ReachChange{base[row], scenario[row]};
  });
}

}  // namespace

std::vector<std::uint32_t> Study::zones_with_results() const {
  std::vector<std::uint32_t> kept = indices_below(zones.ids.size());
  std::erase_if(kept, [&](std::uint32_t zone) {
    return std::ranges::binary_search(options.buffer_zones, zone);
  });
  return kept;
}

std::vector<Impact> impacts(const Study& study, Per per, std::size_t budget,
                            const Outcome& scenario) {
  const TieRows rows(study, per);
  const Outcome& base = study.base;
  const BudgetTies& before = base.ties.budgets.at(budget);
  const BudgetTies& after = scenario.ties.budgets.at(budget);
  const Values people = rows.sum(scenario.population);
  const std::vector<ReachChange> reachable =
      reach_changes(rows.mean(before.reachable, base.population),
                    rows.mean(after.reachable, scenario.population));
  std::vector<Impact> all = collect<Impact>(indices_below(people.size()), [&](std::size_t row) {
    return Impact{.population = people[row], .reachable = reachable[row]};
  });
  if (!scenario.accessible.empty()) {
    const std::vector<ReachChange> accessible =
        reach_changes(rows.mean(base.accessible[budget], base.population),
                      rows.mean(scenario.accessible[budget], scenario.population));
    for (std::size_t row = 0; row < all.size(); ++row) {
      all[row].accessible = accessible[row];
    }
  }

  const std::array<Values, 3> were = measures_of(before);
  const std::array<Values, 3> are = measures_of(after);
  for (std::size_t measure = 0; measure < impact_measures.size(); ++measure) {
    const Values each_had = ratio(were[measure], base.population);
    const Values each_has = ratio(are[measure], scenario.population);
    const std::vector<Headcount> gaining =
        count_moving(rows, 1, each_had, each_has, scenario.population);
    const std::vector<Headcount> losing =
        count_moving(rows, -1, each_had, each_has, scenario.population);
    for (std::size_t row = 0; row < all.size(); ++row) {
      all[row].*impact_measures[measure].winners = {gaining[row], losing[row]};
    }
  }
  return all;
}

}  // namespace cityties::analysis
