#pragma once

#include <memory>

#include "common/bootstrap.hpp"

namespace cityties::cpu {

std::unique_ptr<Bootstrapper> make_bootstrapper(const BootstrapJob& job, int threads);

}  // namespace cityties::cpu
