// Ranks rows by counting, in three steps. First each destination's people are added to the bin of
// its tick. Then the bins' counts are turned into values. Last, each destination is given the value
// of its bin.
//
// Four rows are ranked together. They share the loads of people and the updates of received ties,
// and successive additions to one bin do not wait on each other.

#include <algorithm>
#include <array>
#include <cstddef>
#include <numeric>
#include <vector>

#include "cpu/group_ranker.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/counting.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cityties::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Bin = std::uint16_t;
using BinTag = hn::CappedTag<Bin, tile_columns>;
using BinVector = hn::Vec<BinTag>;

/// Times out of reach are spread over this many spare bins, so that additions to one bin do not
/// queue up.
constexpr std::uint32_t spare_bins = 8;
constexpr std::size_t cache_line = 64;
constexpr std::size_t tile_size = std::size_t{group_rows} * tile_columns;

HWY_INLINE BinVector load_ticks(const std::uint16_t* ticks) {
  return hn::LoadU(BinTag(), ticks);
}

/// Loads ticks and narrows them to 16 bits. Larger ones become 65535, which is beyond every bin.
HWY_INLINE BinVector load_ticks(const std::uint32_t* ticks) {
  const hn::Repartition<std::uint32_t, BinTag> wide;
  return hn::OrderedDemote2To(BinTag(), hn::LoadU(wide, ticks),
                              hn::LoadU(wide, ticks + hn::Lanes(wide)));
}

/// Returns the coarse bin of each tick, including the spare ones, or nothing if every tick should
/// be its own bin. Looking up each time pays only if rows are short compared with the number of
/// bins that it saves.
std::vector<Bin> coarse_bins_if_they_pay(const RankingJob& job) {
  std::vector<Bin> bins = job.coarse_bins();
  const std::size_t mean_row = job.zones() / (job.city_starts.size() - 1);
  if (bins.size() - bins.back() <= 1 + mean_row) {
    return {};
  }
  for (std::uint32_t spare = 0; spare < spare_bins; ++spare) {
    bins.push_back(bins.back() + 1);
  }
  return bins;
}

class Counter final : public GroupRanker {
 public:
  explicit Counter(const RankingJob& job)
      : job_(job),
        ticks_(static_cast<std::uint32_t>(job.limits.back()) + 1),
        coarse_bins_(coarse_bins_if_they_pay(job)),
        bins_(coarse_bins_.empty() ? ticks_ : coarse_bins_[ticks_]),
        valued_bins_(job.valued_ticks()),
        table_stride_(bins_ + spare_bins),
        tables_(group_rows * table_stride_),
        band_offsets_(table_stride_),
        scratch_(valued_bins_ + 1) {
    for (const double limit : job.limits) {
      const auto tick = static_cast<std::uint32_t>(limit);
      limit_ends_.push_back((coarse_bins_.empty() ? tick : coarse_bins_[tick]) + 1);
    }
    std::size_t band = 0;
    for (std::uint32_t bin = 0; bin < valued_bins_; ++bin) {
      band += bin > job.bands[band] ? 1 : 0;
      band_offsets_[bin] = band * job.zones();
    }
  }

  void rank(RowReader& reader, const RowRequest& request, RowResults results,
            FixedTies* received) override {
    origins_ = request.origins;
    tile_count_ = 0;
    used_bins_ = 0;
    own_bins_.fill(ticks_);
    reader.read(request, [this](const TimeBlock& block) {
      if (job_.type == TimeType::ticks16) {
        bin_block<std::uint16_t>(block);
      } else {
        bin_block<std::uint32_t>(block);
      }
    });
    if (!coarse_bins_.empty()) {
      coarsen();
    }
    weigh_tiles(reader.upcoming());
    for (std::uint32_t row = 0; row < origins_.size(); ++row) {
      value_row(row, results.reach + row * job_.limits.size());
    }
    if (job_.value != GroupValue::received) {
      write_entries(results.matrix);
    } else if (!job_.bands.empty()) {
      distribute_ties(received);
    }
    for (std::uint32_t row = 0; row < group_rows; ++row) {
      std::fill_n(table(row), std::min(used_bins_, valued_bins_), 0);
    }
  }

 private:
  std::uint64_t* table(std::uint32_t row) { return &tables_[row * table_stride_]; }
  Bin* tile_bins(std::size_t tile) { return &tile_bins_[tile * tile_size]; }

  /// Converts a block's times to bins, and keeps the tiles that have a destination in reach.
  template <class Ticks>
  void bin_block(const TimeBlock& block) {
    const std::size_t most_tiles = tile_count_ + block.columns.size() / tile_columns + 1;
    if (tile_starts_.size() < most_tiles) {
      tile_starts_.resize(most_tiles);
      tile_bins_.resize(most_tiles * tile_size);
    }
    for (std::uint32_t row = 0; row < origins_.size(); ++row) {
      const std::uint32_t origin = origins_.begin + row;
      if (block.columns.contains(origin)) {
        const Ticks own = block.row<Ticks>(row)[origin - block.columns.begin];
        own_bins_[row] = std::min<std::uint32_t>(own, ticks_);
      }
    }

    const BinTag tag;
    const BinVector beyond = hn::Set(tag, static_cast<Bin>(ticks_));
    const BinVector spares =
        hn::Add(beyond, hn::And(hn::Iota(tag, 0), hn::Set(tag, spare_bins - 1)));
    BinVector highest = hn::Zero(tag);
    std::array<Ticks, tile_size> padded;
    std::size_t count = tile_count_;
    for (std::uint32_t offset = 0; offset < block.columns.size(); offset += tile_columns) {
      const Ticks* ticks = block.row<Ticks>(0) + offset;
      std::size_t stride = block.stride;
      const std::uint32_t width = std::min(tile_columns, block.columns.size() - offset);
      if (width < tile_columns || origins_.size() < group_rows) {
        padded.fill(no_way<Ticks>);
        for (std::size_t row = 0; row < origins_.size(); ++row) {
          std::copy_n(ticks + row * stride, width, &padded[row * tile_columns]);
        }
        ticks = padded.data();
        stride = tile_columns;
      }
      Bin* bins = tile_bins(count);
      BinVector lowest = beyond;
      for (std::size_t row = 0; row < group_rows; ++row) {
        for (std::size_t lane = 0; lane < tile_columns; lane += hn::Lanes(tag)) {
          const BinVector bin = hn::Min(load_ticks(ticks + row * stride + lane), spares);
          hn::StoreU(bin, tag, bins + row * tile_columns + lane);
          lowest = hn::Min(lowest, bin);
          highest = hn::Max(highest, bin);
        }
      }
      tile_starts_[count] = block.columns.begin + offset;
      count += hn::AllTrue(tag, hn::Eq(lowest, beyond)) ? 0 : 1;
    }
    tile_count_ = count;
    used_bins_ = std::clamp<std::uint32_t>(hn::ReduceMax(tag, highest) + 1, used_bins_, ticks_);
  }

  void coarsen() {
    const Bin* coarse = coarse_bins_.data();
    for (Bin& bin : std::span(tile_bins_).first(tile_count_ * tile_size)) {
      bin = coarse[bin];
    }
    for (std::uint32_t& bin : own_bins_) {
      bin = coarse[bin];
    }
    used_bins_ = bins_;
  }

  /// Adds each destination's people to its bin, in the table of each row.
  void weigh_tiles(std::span<const std::byte> upcoming) {
    const std::array tables{table(0), table(1), table(2), table(3)};
    std::array<FixedPeople, tile_columns> last_people{};
    for (std::size_t tile = 0, count = tile_count_; tile < count; ++tile) {
      const Bin* bins = tile_bins(tile);
      for (std::size_t row = 0; row < group_rows && upcoming.size() >= cache_line; ++row) {
        __builtin_prefetch(upcoming.data(), /*for writing*/ 0, /*outer caches only*/ 1);
        upcoming = upcoming.subspan(cache_line);
      }
      const FixedPeople* fixed_people = &job_.fixed_people[tile_starts_[tile]];
      if (const std::uint32_t left = job_.zones() - tile_starts_[tile]; left < tile_columns) {
        std::copy_n(fixed_people, left, last_people.begin());
        fixed_people = last_people.data();
      }
#pragma GCC unroll 8
      for (std::size_t column = 0; column < tile_columns; ++column) {
        const FixedPeople weight = fixed_people[column];
        for (std::size_t row = 0; row < group_rows; ++row) {
          tables[row][bins[row * tile_columns + column]] += weight;
        }
      }
    }
    for (std::uint64_t* table : tables) {
      std::fill_n(table + bins_, spare_bins, 0);
    }
  }

  /// Reads the row's reach off its table of people. Then replaces each bin with its value, or with
  /// 0 past the last band.
  void value_row(std::uint32_t row, FixedPeople* reach) {
    const std::uint32_t origin = origins_.begin + row;
    std::uint64_t* bins = table(row);
    if (own_bins_[row] < bins_) {
      bins[own_bins_[row]] -= job_.selves[origin];
    }
    FixedPeople running = 0;
    std::uint32_t begin = 0;
    const std::uint32_t used = used_bins_;
    for (const std::uint32_t limit_end : limit_ends_) {
      const std::uint32_t end = std::min(limit_end, used);
      running += end == begin + 1 ? bins[begin] : std::reduce(bins + begin, bins + end);
      *reach++ = running;
      begin = end;
    }
    const std::uint32_t valued = std::min(valued_bins_, used_bins_);
    cpu::value_groups(job_, origin, {bins, valued}, scratch_.data());
    std::fill(bins + valued, bins + used_bins_, 0);
  }

  void distribute_ties(FixedTies* received) {
    if (job_.bands.size() == 1) {
      distribute_in_one_band(received);
    } else {
      distribute_in_bands(received);
    }
    for (std::uint32_t row = 0; row < origins_.size(); ++row) {
      const std::uint32_t origin = origins_.begin + row;
      const std::uint32_t bin = own_bins_[row];
      received[band_offsets_[bin] + origin] -=
          received_from_self(table(row)[bin], job_.selves[origin], job_.fixed_people[origin]);
    }
  }

  void distribute_in_one_band(FixedTies* received) {
    const std::array tables{table(0), table(1), table(2), table(3)};
    for (std::size_t tile = 0, count = tile_count_; tile < count; ++tile) {
      const Bin* bins = tile_bins(tile);
      FixedTies* destinations = received + tile_starts_[tile];
#pragma GCC unroll 8
      for (std::size_t column = 0; column < tile_columns; ++column) {
        FixedTies sum = 0;
        for (std::size_t row = 0; row < group_rows; ++row) {
          sum += tables[row][bins[row * tile_columns + column]];
        }
        destinations[column] += sum;
      }
    }
  }

  void distribute_in_bands(FixedTies* received) {
    const std::size_t* offsets = band_offsets_.data();
    for (std::size_t tile = 0, count = tile_count_; tile < count; ++tile) {
      FixedTies* destinations = received + tile_starts_[tile];
      for (std::uint32_t row = 0; row < group_rows; ++row) {
        const Bin* bins = tile_bins(tile) + std::size_t{row} * tile_columns;
        const FixedTies* values = table(row);
#pragma GCC unroll 8
        for (std::size_t column = 0; column < tile_columns; ++column) {
          destinations[offsets[bins[column]] + column] += values[bins[column]];
        }
      }
    }
  }

  void write_entries(double* matrix) {
    for (std::uint32_t row = 0; row < origins_.size(); ++row) {
      for (std::size_t tile = 0; tile < tile_count_; ++tile) {
        const Bin* bins = tile_bins(tile) + std::size_t{row} * tile_columns;
        double* entries = matrix + std::size_t{row} * job_.zones() + tile_starts_[tile];
        for (std::size_t column = 0; column < tile_columns; ++column) {
          if (bins[column] < valued_bins_) {
            entries[column] = same_bits<double>(table(row)[bins[column]]);
          }
        }
      }
    }
  }

  const RankingJob& job_;
  std::uint32_t ticks_;
  std::vector<Bin> coarse_bins_;
  std::uint32_t bins_;
  std::uint32_t valued_bins_;
  std::size_t table_stride_;
  /// The bins of each row. They hold people and later values, and are all 0 between groups of rows.
  std::vector<std::uint64_t> tables_;
  /// For each bin, the index at which its band starts in the received ties.
  std::vector<std::size_t> band_offsets_;
  /// For each limit, the first bin past it.
  std::vector<std::uint32_t> limit_ends_;
  std::vector<double> scratch_;

  Range origins_;
  std::array<std::uint32_t, group_rows> own_bins_{};
  /// The current group of rows uses only this many bins, counting from the first.
  std::uint32_t used_bins_ = 0;
  std::size_t tile_count_ = 0;
  std::vector<std::uint32_t> tile_starts_;
  /// The bin of each kept destination, indexed [tile][row][column].
  std::vector<Bin> tile_bins_;
};

std::unique_ptr<GroupRanker> make_counter(const RankingJob& job) {
  return std::make_unique<Counter>(job);
}

}  // namespace
}  // namespace cityties::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cityties::cpu {

HWY_EXPORT(make_counter);

std::unique_ptr<GroupRanker> make_counter(const RankingJob& job) {
  return HWY_DYNAMIC_DISPATCH(make_counter)(job);
}

}  // namespace cityties::cpu
#endif
