#pragma once

#include <memory>

#include "common/smacof.hpp"

namespace cityties::cpu {

/// Returns the CPU's implementation of SMACOF's steps. The job must outlive it.
std::unique_ptr<Majorizer> make_majorizer(const SmacofJob& job, int threads);

}  // namespace cityties::cpu
