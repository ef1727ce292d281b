// Moves a job to the device and its results back.

#include "cuda/ranker.cuh"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "cuda/gpu.hpp"

namespace cityties::cuda {
namespace {

std::size_t entries_per_row(const RankingJob& job) {
  return job.value == GroupValue::pull ? 0 : job.zones();
}

class DeviceRanker final : public Ranker {
 public:
  DeviceRanker(const RankingJob& job, std::shared_ptr<DeviceRows> rows)
      : rows_(std::move(rows)), job_(job, stream_) {}

  [[nodiscard]] Ranking ranking() const override { return job_.ranking(); }

  void rank(Range origins, RowResults results) override {
    job_.rank(*rows_, origins, stream_);
    job_.download(origins, results, stream_);
  }

  void drain_pull(std::span<Pull> pull) override { job_.drain_pull(pull, stream_); }

 private:
  Stream stream_;
  std::shared_ptr<DeviceRows> rows_;
  UploadedJob job_;
};

}  // namespace

UploadedJob::UploadedJob(const RankingJob& job, const Stream& stream)
    : job_(job),
      heads_(job.heads, stream),
      selves_(job.selves, stream),
      seekers_(job.seekers, stream),
      city_starts_(job.city_starts, stream),
      pull_(job.value == GroupValue::pull ? job.bands.size() * job.zones() : 0) {
  pull_.fill_bytes(0, stream);
  if (job.ranking == Ranking::counting) {
    bin_tables_ = BinTables::make(job, stream);
  }
  if (!bin_tables_) {
    sorter_ = make_sorter(job, stream);
  }
}

DeviceJob UploadedJob::rank(DeviceRows& rows, Range origins, const Stream& stream) {
  reach_.reserve(origins.size() * job_.limits.size());
  matrix_.reserve(origins.size() * entries_per_row(job_));
  matrix_.fill_bytes(blank_byte(job_.value), stream);
  const DeviceJob job{.value = job_.value,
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
  if (bin_tables_) {
    rows.count(job, bin_tables_->bins(), stream);
  } else {
    sorter_->rank(rows, job, stream);
  }
  return job;
}

void UploadedJob::download(Range origins, RowResults results, const Stream& stream) const {
  reach_.download({results.reach, origins.size() * job_.limits.size()}, stream);
  matrix_.download({results.matrix, origins.size() * entries_per_row(job_)}, stream);
}

void UploadedJob::drain_pull(std::span<Pull> pull, const Stream& stream) const {
  std::vector<Pull> gathered(pull_.size());
  pull_.download(gathered, stream);
  pull_.fill_bytes(0, stream);
  std::ranges::transform(gathered, pull, pull.begin(), std::plus{});
}

std::unique_ptr<Ranker> make_ranker(const RankingJob& job, std::shared_ptr<DeviceRows> rows) {
  return std::make_unique<DeviceRanker>(job, std::move(rows));
}

}  // namespace cityties::cuda
