#pragma once

// What `ties` and `compare` do alike.

#include <span>

#include "cli/city.hpp"
#include "cli/run.hpp"
#include "report/study.hpp"

namespace cityties::cli {

/// The longest of the budgets and the curve; 0 if there are none.
Duration longest_budget(const TieOptions& options);

/// For when no curve was asked for: at most that many points, on whole minutes.
std::vector<Duration> curve_up_to(Duration longest, int most_points);

/// Claims the files that either command writes, and reads the city.
City open_city(Run& run, const StudyArguments& arguments, Duration longest);

/// The zones whose reach the user asked to have mapped.
std::vector<std::uint32_t> asked_zones(const StudyArguments& arguments, const Zones& zones);

/// If none was asked for, chooses the inhabited zone whose value is farthest from 0.
void choose_zone(std::span<const double> values, report::Study& study);

/// Completes an outcome that has its ties and populations by zone, with what else needs the times.
void add_access(Run& run, const City& city, const TravelTimes& times,
                std::span<const double> opportunities, const report::Study& study,
                report::Outcome& outcome);

Ties by_zone(const City& city, Ties ties);

/// The tables, the map and the report.
void offer_study(Run& run, const std::shared_ptr<report::Study>& study);

/// The keys of the summary that both commands have.
Json study_summary(const report::Study& study);

/// "941,160 people in 898 zones, counted on the CPU"
std::string study_heading(const report::Study& study);

/// The results by group as a table for the terminal; empty without groups.
std::string group_table(const report::Study& study, std::span<const std::string> columns);

}  // namespace cityties::cli
