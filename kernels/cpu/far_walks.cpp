#include "cpu/far_walks.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/far_walks.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cityties::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Short = std::uint16_t;
using Tag = hn::CappedTag<Short, SeekerBatch::most>;
using Shorts = hn::Vec<Tag>;
using Members = std::array<Short, SeekerBatch::most>;

/// Decides between two people at equal times. Returns 1 for each seeker who meets `person` first.
/// `level` marks the seekers who face such a choice, and `rivals` holds the other person for each.
HWY_NOINLINE Shorts break_ties(const Attributes& attributes, std::size_t column,
                               const std::uint32_t* seekers, std::uint32_t person, Shorts rivals,
                               hn::Mask<Tag> level) {
  const Tag tag;
  Members rival{};
  Members wins{};
  hn::StoreU(rivals, tag, rival.data());
  hn::StoreU(hn::VecFromMask(tag, level), tag, wins.data());
  for (std::size_t lane = 0; lane < hn::Lanes(tag); ++lane) {
    if (wins[lane] != 0) {
      const Walk walk(attributes, column, seekers[lane], 0);
      wins[lane] = walk.turn(person) < walk.turn(rival[lane]) ? 1 : 0;
    }
  }
  return hn::LoadU(tag, wins.data());
}

/// Finishes, in one replicate, the walks of one vector of seekers, starting at member `first`.
HWY_INLINE void walk_members(const Attributes& attributes, const StandingTables& by_standing,
                             SeekerBatch& seeker_batch, std::size_t first, std::size_t column) {
  const Tag tag;
  const std::size_t columns = attributes.replicates.size();
  const std::size_t members = std::min(hn::Lanes(tag), seeker_batch.size - first);
  Members lanes{};
  for (std::size_t lane = 0; lane < members; ++lane) {
    lanes[lane] = seeker_batch.best[(first + lane) * columns + column];
  }
  const Shorts best = hn::LoadU(tag, lanes.data());
  const std::size_t last = hn::ReduceMax(tag, best);
  const Short* positions = seeker_batch.positions.data() + first;
  const Short* people = by_standing.people + column * by_standing.standings;
  Short* in_degrees = by_standing.in_degrees + column * by_standing.standings;
  const Shorts out_of_reach = hn::Set(tag, static_cast<Short>(no_position));

  Shorts first_position = out_of_reach;
  Shorts first_met = hn::Zero(tag);
  Shorts ties = hn::Zero(tag);
  for (std::size_t standing = 0; standing < last; ++standing) {
    const std::uint32_t person = people[standing];
    const Shorts position =
        hn::LoadU(tag, positions + attributes.zones[person] * SeekerBatch::most);
    const auto can_win =
        hn::And(hn::Lt(hn::Set(tag, standing), best), hn::Ne(position, out_of_reach));
    auto wins = hn::And(can_win, hn::Lt(position, first_position));
    if (const auto level = hn::And(can_win, hn::Eq(position, first_position));
        HWY_UNLIKELY(!hn::AllFalse(tag, level))) {
      const Shorts won =
          break_ties(attributes, column, &seeker_batch.seekers[first], person, first_met, level);
      wins = hn::Or(wins, hn::Ne(won, hn::Zero(tag)));
    }
    first_position = hn::IfThenElse(wins, position, first_position);
    first_met = hn::IfThenElse(wins, hn::Set(tag, person), first_met);
    ties = hn::Sub(ties, hn::VecFromMask(tag, wins));
    in_degrees[standing] += hn::CountTrue(tag, wins);
  }
  hn::StoreU(ties, tag, lanes.data());
  for (std::size_t lane = 0; lane < members; ++lane) {
    seeker_batch.out_degrees[(first + lane) * columns + column] += lanes[lane];
  }
}

void walk_far(const Attributes& attributes, const StandingTables& by_standing,
              SeekerBatch& seeker_batch) {
  for (std::size_t first = 0; first < seeker_batch.size; first += hn::Lanes(Tag())) {
    for (std::size_t column = 0; column < attributes.replicates.size(); ++column) {
      walk_members(attributes, by_standing, seeker_batch, first, column);
    }
  }
}

}  // namespace
}  // namespace cityties::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cityties::cpu {

HWY_EXPORT(walk_far);

void walk_far(const Attributes& attributes, const StandingTables& by_standing,
              SeekerBatch& seeker_batch) {
  HWY_DYNAMIC_DISPATCH(walk_far)(attributes, by_standing, seeker_batch);
}

}  // namespace cityties::cpu
#endif
