#pragma once

#include <memory>
#include <optional>
#include <span>

#include "common/ranking.hpp"
#include "cuda/bins.cuh"
#include "cuda/job.cuh"
#include "cuda/rows.cuh"
#include "cuda/sorting.cuh"

namespace cityties::cuda {

/// A RankingJob in device memory, with room for its results.
class UploadedJob {
 public:
  UploadedJob(const RankingJob& job, const Stream& stream);

  [[nodiscard]] Ranking ranking() const {
    return bin_tables_ ? Ranking::counting : Ranking::sorting;
  }

  /// Queues the ranking. The results stay on the device until the next call.
  DeviceJob rank(DeviceRows& rows, Range origins, const Stream& stream);

  void download(Range origins, RowResults results, const Stream& stream) const;
  void drain_received(std::span<FixedTies> received, const Stream& stream) const;

 private:
  const RankingJob& job_;
  DeviceArray<FixedPeople> fixed_people_;
  DeviceArray<FixedPeople> selves_;
  DeviceArray<double> seekers_;
  DeviceArray<std::uint32_t> city_starts_;
  DeviceArray<FixedTies> received_;
  DeviceArray<FixedPeople> reach_;
  DeviceArray<double> matrix_;
  std::optional<BinTables> bin_tables_;
  std::unique_ptr<Sorter> sorter_;
};

}  // namespace cityties::cuda
