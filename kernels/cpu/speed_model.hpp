#pragma once

#include <memory>

#include "common/speed_model.hpp"
#include "cpu/rows.hpp"

namespace cityties::cpu {

/// Gives whole seconds as TimeType::ticks32. The model must outlive the reader.
std::unique_ptr<RowReader> make_speed_reader(const SpeedModel& model);

/// Writes the unrounded time from a point to each of the model's zones.
void write_exact_seconds(const SpeedModel& model, Point origin, float* seconds);

}  // namespace cityties::cpu
