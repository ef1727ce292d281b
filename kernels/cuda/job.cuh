#pragma once

#include <cstddef>
#include <cstdint>

#include "common/ranking.hpp"
#include "cuda/runtime.cuh"

namespace cityties::cuda {

/// A RankingJob and one batch of its origins, as kernels see them.
struct DeviceJob {
  GroupValue value;
  const FixedPeople* fixed_people;
  const FixedPeople* selves;
  const double* seekers;
  double people_per_unit;
  const std::uint32_t* city_starts;
  std::uint32_t cities;
  std::uint32_t zones;
  std::uint32_t limit_count;
  std::uint32_t band_count;
  /// The sums of received ties, indexed [band][zone].
  FixedTies* received;

  Range origins;
  /// These pointers start at the batch's first origin.
  RowResults results;

  [[nodiscard]] __device__ FixedPeople* reach_of(std::uint32_t origin) const {
    return results.reach + std::size_t{origin - origins.begin} * limit_count;
  }

  [[nodiscard]] __device__ double* entries_of(std::uint32_t origin) const {
    return results.matrix + std::size_t{origin - origins.begin} * zones;
  }

  __device__ void add_received(std::uint32_t band, std::uint32_t zone, FixedTies amount) const {
    atomic_add(received + std::size_t{band} * zones + zone, amount);
  }

  /// Calls `function` with the job narrowed to at most `rows` origins at a time.
  template <class Function>
  void for_each_batch(std::size_t rows, const Function& function) const {
    for (std::size_t done = 0; done < origins.size(); done += rows) {
      DeviceJob batch = *this;
      batch.origins.begin += done;
      batch.origins.end = std::min<std::size_t>(origins.end, batch.origins.begin + rows);
      batch.results.reach += done * limit_count;
      if (results.matrix != nullptr) {
        batch.results.matrix += done * zones;
      }
      function(batch);
    }
  }
};

}  // namespace cityties::cuda
