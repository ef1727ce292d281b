#pragma once

// The GPU as host code sees it, with no CUDA type. absent.cpp stands in when there is no nvcc.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/bootstrap.hpp"
#include "common/homes.hpp"
#include "common/lines.hpp"
#include "common/mixture.hpp"
#include "common/pair_changes.hpp"
#include "common/ranking.hpp"
#include "common/rows.hpp"
#include "common/smacof.hpp"
#include "common/speed_model.hpp"
#include "common/sweep.hpp"
#include "common/walk.hpp"

namespace cityties::cuda {

/// Empty if there is a GPU that can run our kernels.
std::string why_unavailable();

std::size_t free_device_bytes();

/// Whether cuBLAS can be loaded. A driver does not bring it.
bool has_blas();

/// Makes the calling thread use the `turn`th GPU, starting again from the first if there are fewer.
void select_gpu(int turn);

/// A travel source's rows in device memory; defined in rows.cuh.
class DeviceRows;

struct RowShape {
  TimeType type;
  std::uint32_t zones;

  [[nodiscard]] std::size_t row_bytes() const { return size_of(type) * zones; }
};

/// Writes the whole rows of some origins to host memory, one after another.
using RowFiller = std::function<void(Range origins, void* rows)>;

/// Rows that pass through two pinned buffers, which share `host_bytes`, as they are needed.
std::shared_ptr<DeviceRows> stream_rows(RowShape shape, RowFiller fill, std::size_t host_bytes);

/// Rows that are computed on the device. The first argument must outlive them.
std::shared_ptr<DeviceRows> speed_model_rows(const SpeedModel& model);
std::shared_ptr<DeviceRows> sweep_rows(const Sweep& sweep);
std::shared_ptr<DeviceRows> line_rows(const RailTrips& trips, std::shared_ptr<DeviceRows> base);

/// A copy of all the rows that stays on the device.
std::shared_ptr<DeviceRows> keep_rows(DeviceRows& rows);

void download_rows(DeviceRows& rows, Range origins, void* destination);

std::unique_ptr<Ranker> make_ranker(const RankingJob& job, std::shared_ptr<DeviceRows> rows);

std::unique_ptr<PairComparer> make_comparer(const PairJob& job, std::shared_ptr<DeviceRows> base,
                                            std::shared_ptr<DeviceRows> scenario);

std::vector<Offset> draw_homes(const std::vector<Settlement>& layout, std::uint32_t people,
                               std::uint64_t seed);

std::unique_ptr<Walker> make_walker(const WalkJob& job, std::shared_ptr<DeviceRows> rows);

std::unique_ptr<Bootstrapper> make_bootstrapper(const BootstrapJob& job);

/// The job must outlive it.
std::unique_ptr<Majorizer> make_majorizer(const SmacofJob& job);

std::vector<Poissons<double>> fit_mixtures(const MixtureJob& job);

}  // namespace cityties::cuda
