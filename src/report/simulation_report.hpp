#pragma once

#include "cityties/simulate.hpp"
#include "report/page.hpp"

namespace cityties::report {

/// The simulated ties beside the exact count, under a header row.
std::vector<Row> simulation_rows(const Simulation& simulation);

Page simulation_report(const Simulation& simulation, double people);

/// How far each way of counting is from the simulated means, under a header row.
std::vector<Row> validation_rows(const Validation& validation);

Page validation_report(const Validation& validation);

}  // namespace cityties::report
