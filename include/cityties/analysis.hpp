#pragma once

// All that the command can do, from files or tables to typed results. Link cityties::analysis.
// Each analysis takes a request, whose members' initial values are the command's defaults.

#include "cityties/analysis/city.hpp"
#include "cityties/analysis/communities.hpp"
#include "cityties/analysis/embed.hpp"
#include "cityties/analysis/fit.hpp"
#include "cityties/analysis/locate.hpp"
#include "cityties/analysis/matrix.hpp"
#include "cityties/analysis/polycentricity.hpp"
#include "cityties/analysis/simulate.hpp"
#include "cityties/analysis/spread.hpp"
#include "cityties/analysis/study.hpp"
#include "cityties/analysis/tables.hpp"
#include "cityties/analysis/ties.hpp"
