#pragma once

// The interface through which host code uses the GPU. It has no CUDA type, and absent.cpp stands in
// for it when there is no nvcc.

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

/// Returns the reason why no GPU can run our kernels, or an empty string if one can.
std::string why_unavailable();

std::size_t free_device_bytes();

/// Returns whether cuBLAS can be loaded. It is installed separately from the driver.
bool has_blas();

/// Makes the calling thread use the `turn`th GPU, starting again from the first if there are fewer.
void select_gpu(int turn);

/// Supplies a travel source's rows in device memory. It is defined in rows.cuh.
class DeviceRows;

struct RowShape {
  TimeType type;
  std::uint32_t zones;

  [[nodiscard]] std::size_t row_bytes() const { return size_of(type) * zones; }
};

/// Writes the whole rows of some origins to host memory, one after another.
using RowFiller = std::function<void(Range origins, void* rows)>;

/// Returns rows that are made on the host and copied over as they are needed, through two pinned
/// buffers that share `host_bytes`.
std::shared_ptr<DeviceRows> stream_rows(RowShape shape, RowFiller fill, std::size_t host_bytes);

/// These return rows that are computed on the device. The first argument must outlive the result.
std::shared_ptr<DeviceRows> speed_model_rows(const SpeedModel& model);
std::shared_ptr<DeviceRows> sweep_rows(const Sweep& sweep);
std::shared_ptr<DeviceRows> line_rows(const RailTrips& trips, std::shared_ptr<DeviceRows> base);

/// Returns a copy of all the rows that stays on the device.
std::shared_ptr<DeviceRows> keep_rows(DeviceRows& rows);

void download_rows(DeviceRows& rows, Range origins, void* destination);

std::unique_ptr<Ranker> make_ranker(const RankingJob& job, std::shared_ptr<DeviceRows> rows);

std::unique_ptr<PairComparer> make_comparer(const PairJob& job, std::shared_ptr<DeviceRows> base,
                                            std::shared_ptr<DeviceRows> scenario);

std::vector<Offset> draw_homes(const std::vector<Settlement>& layout, std::uint32_t people,
                               std::uint64_t seed);

std::unique_ptr<Walker> make_walker(const WalkJob& job, std::shared_ptr<DeviceRows> rows);

std::unique_ptr<Bootstrapper> make_bootstrapper(const BootstrapJob& job);

/// Returns the GPU's implementation of SMACOF's steps. The job must outlive it.
std::unique_ptr<Majorizer> make_majorizer(const SmacofJob& job);

std::vector<Poissons<double>> fit_mixtures(const MixtureJob& job);

}  // namespace cityties::cuda
