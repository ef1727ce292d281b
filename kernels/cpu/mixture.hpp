#pragma once

#include <vector>

#include "common/mixture.hpp"

namespace cityties::cpu {

std::vector<Poissons<double>> fit_mixtures(const MixtureJob& job, int threads);

}  // namespace cityties::cpu
