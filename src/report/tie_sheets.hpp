#pragma once

// The tables of `ties` and `compare`. docs/outputs.md describes their columns.

#include <cstddef>
#include <vector>

#include "cityties/data_table.hpp"
#include "report/study.hpp"

namespace cityties::report {

enum class Per : std::uint8_t { zone, group, whole_study };

/// Results at one budget: the base's own, or with a `scenario`, what changes. Groups are those of
/// Zones::groups, and are weighted by population.
DataTable tie_sheet(const Study& study, Per per, std::size_t budget,
                    const Outcome* scenario = nullptr);

/// Every budget, of the base or else of every scenario.
DataTable all_tie_sheets(const Study& study, Per per);

/// One row per zone, with a column for each budget and scenario.
DataTable map_sheet(const Study& study);

DataTable curve_sheet(const Study& study);

/// The pairs of people that change, by length.
DataTable pair_sheet(const Study& study);

/// Each station's zones and the walks from them, in the base or else in every scenario.
DataTable station_sheet(const Study& study);

inline constexpr std::array pair_change_names{"newly_in_reach", "more_likely", "less_likely",
                                              "out_of_reach"};

}  // namespace cityties::report
