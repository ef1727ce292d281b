// Moves a job to the device and its results back.

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "cuda/bins.cuh"
#include "cuda/gpu.hpp"
#include "cuda/rows.cuh"
#include "cuda/sorting.cuh"

namespace cityties::cuda {
namespace {

class DeviceRanker final : public Ranker {
 public:
  DeviceRanker(const RankingJob& job, std::shared_ptr<DeviceRows> rows)
      : job_(job),
        rows_(std::move(rows)),
        heads_(job.heads, stream_),
        selves_(job.selves, stream_),
        seekers_(job.seekers, stream_),
        city_starts_(job.city_starts, stream_),
        pull_(job.value == GroupValue::pull ? job.bands.size() * job.zones() : 0) {
    pull_.fill_bytes(0, stream_);
    if (job.ranking == Ranking::counting) {
      bin_tables_ = BinTables::make(job, stream_);
    }
    if (!bin_tables_) {
      sorter_ = make_sorter(job, stream_);
    }
  }

  [[nodiscard]] Ranking ranking() const override {
    return bin_tables_ ? Ranking::counting : Ranking::sorting;
  }

  void rank(Range origins, RowResults results) override {
    const std::size_t rows = origins.size();
    const std::span reach(results.reach, rows * job_.limits.size());
    const std::span matrix(results.matrix, results.matrix != nullptr ? rows * job_.zones() : 0);
    reach_.reserve(reach.size());
    matrix_.reserve(matrix.size());
    matrix_.fill_bytes(blank_byte(job_.value), stream_);
    if (bin_tables_) {
      rows_->count(device_job(origins), bin_tables_->bins(), stream_);
    } else {
      sorter_->rank(*rows_, device_job(origins), stream_);
    }
    reach_.download(reach, stream_);
    matrix_.download(matrix, stream_);
  }

  void drain_pull(std::span<Pull> pull) override {
    std::vector<Pull> gathered(pull_.size());
    pull_.download(gathered, stream_);
    pull_.fill_bytes(0, stream_);
    std::ranges::transform(gathered, pull, pull.begin(), std::plus{});
  }

 private:
  [[nodiscard]] DeviceJob device_job(Range origins) const {
    return {.value = job_.value,
            .heads = heads_.data(),
            .selves = selves_.data(),
            .seekers = seekers_.data(),
            .people_per_head = job_.people_per_head,
            .city_starts = city_starts_.data(),
            .cities = static_cast<std::uint32_t>(job_.city_starts.size() - 1),
            .zones = job_.zones(),
            .limit_count = static_cast<std::uint32_t>(job_.limits.size()),
            .band_count = static_cast<std::uint32_t>(job_.bands.size()),
            .pull = pull_.data(),
            .origins = origins,
            .results = {.reach = reach_.data(), .matrix = matrix_.data()}};
  }

  const RankingJob& job_;
  Stream stream_;
  std::shared_ptr<DeviceRows> rows_;
  DeviceArray<Heads> heads_;
  DeviceArray<Heads> selves_;
  DeviceArray<double> seekers_;
  DeviceArray<std::uint32_t> city_starts_;
  DeviceArray<Pull> pull_;
  DeviceArray<Heads> reach_;
  DeviceArray<double> matrix_;
  std::optional<BinTables> bin_tables_;
  std::unique_ptr<Sorter> sorter_;
};

}  // namespace

std::unique_ptr<Ranker> make_ranker(const RankingJob& job, std::shared_ptr<DeviceRows> rows) {
  return std::make_unique<DeviceRanker>(job, std::move(rows));
}

}  // namespace cityties::cuda
