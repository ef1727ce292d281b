#pragma once

#include <memory>

#include "common/smacof.hpp"

namespace cityties::cpu {

/// The job must outlive it.
std::unique_ptr<Majorizer> make_majorizer(const SmacofJob& job, int threads);

}  // namespace cityties::cpu
