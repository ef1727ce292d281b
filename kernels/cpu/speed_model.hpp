#pragma once

#include <memory>

#include "common/speed_model.hpp"
#include "cpu/rows.hpp"

namespace cityties::cpu {

/// Returns a reader that gives whole seconds as TimeType::ticks32. The model must outlive it.
std::unique_ptr<RowReader> make_speed_reader(const SpeedModel& model);

}  // namespace cityties::cpu
