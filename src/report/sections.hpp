#pragma once

// Parts that several reports have.

#include <string>
#include <vector>

#include "cityties/report.hpp"
#include "report/page.hpp"

namespace cityties::report {

using analysis::Outcome;
using analysis::Per;
using analysis::Study;

/// Ends a report with how it was made.
void add_provenance(Page& page, const Provenance& provenance);

/// What a tie is, and what the model leaves out.
void add_tie_method(Page& page);

/// The budgets that the maps offer: the first few.
std::vector<std::string> mapped_budgets(const Study& study);

struct MappedColumn {
  std::string title;
  std::string name;
};

/// Columns of each mapped budget's zone table, with NaN for zones that have no row or no people.
std::vector<MapPanel> map_panels(const Study& study, std::span<const MappedColumn> columns,
                                 const Outcome* scenario = nullptr);

/// Limits for maps of travel time: the budgets, and thirds of the shortest if they are few.
std::vector<double> reach_limits(const Study& study);

/// Ties per person against the budget.
Series curve_series(const Study& study, const Outcome& outcome);

std::vector<Rule> budget_rules(const Study& study);

std::string map_caption(const Study& study);

/// "8,173,941 people in 983 zones"
std::string describe_zones(const Study& study);

}  // namespace cityties::report
