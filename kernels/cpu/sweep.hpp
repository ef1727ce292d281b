#pragma once

#include <memory>

#include "common/sweep.hpp"
#include "cpu/rows.hpp"

namespace cityties::cpu {

/// Returns a reader that gives whole seconds as TimeType::ticks32. The sweep must outlive it.
std::unique_ptr<RowReader> make_sweeper(const Sweep& sweep);

}  // namespace cityties::cpu
