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
  return job.value == GroupValue::received ? 0 : job.zones();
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

  void drain_received(std::span<FixedTies> received) override {
    job_.drain_received(received, stream_);
  }

 private:
  Stream stream_;
  std::shared_ptr<DeviceRows> rows_;
  UploadedJob job_;
};

}  // namespace

UploadedJob::UploadedJob(const RankingJob& job, const Stream& stream)
    : job_(job),
      fixed_people_(job.fixed_people, stream),
      selves_(job.selves, stream),
      seekers_(job.seekers, stream),
      city_starts_(job.city_starts, stream),
      received_(job.value == GroupValue::received ? job.bands.size() * job.zones() : 0) {
  received_.fill_bytes(0, stream);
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
                      .fixed_people = fixed_people_.data(),
                      .selves = selves_.data(),
                      .seekers = seekers_.data(),
                      .people_per_unit = job_.people_per_unit,
                      .city_starts = city_starts_.data(),
                      .cities = static_cast<std::uint32_t>(job_.city_starts.size() - 1),
                      .zones = job_.zones(),
                      .limit_count = static_cast<std::uint32_t>(job_.limits.size()),
                      .band_count = static_cast<std::uint32_t>(job_.bands.size()),
                      .received = received_.data(),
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

void UploadedJob::drain_received(std::span<FixedTies> received, const Stream& stream) const {
  std::vector<FixedTies> gathered(received_.size());
  received_.download(gathered, stream);
  received_.fill_bytes(0, stream);
  std::ranges::transform(gathered, received, received.begin(), std::plus{});
}

std::unique_ptr<Ranker> make_ranker(const RankingJob& job, std::shared_ptr<DeviceRows> rows) {
  return std::make_unique<DeviceRanker>(job, std::move(rows));
}

}  // namespace cityties::cuda
