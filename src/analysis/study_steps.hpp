#pragma once

// The steps that `ties` and `compare` have in common.

#include <optional>
#include <span>
#include <vector>

#include "cityties/analysis/ties.hpp"

namespace cityties::analysis {

/// The longest of the budgets and the curve; 0 if there are none.
Duration longest_of(std::span<const Duration> budgets, std::span<const Duration> curve);

/// A curve for when none was asked for. It has at most that many points, on whole minutes.
std::vector<Duration> curve_up_to(Duration longest, int most_points);

/// Has the city read the options' columns along with its zones, which saves reading them twice.
void move_columns(StudyOptions& options, CityRequest& city);

/// The city with the options' columns, if they name any.
std::optional<City> with_columns(const Context& context, const City& city,
                                 const StudyOptions& options);

/// A study with no results yet.
Study start_study(const City& city, const StudyOptions& options, std::vector<Duration> budgets,
                  std::vector<Duration> curve);

/// `ties` are by resident if the city has residents.
Outcome outcome_of(const City& city, std::string name, const CityState& state, Ties ties);

/// If no zone was asked for, chooses the inhabited one whose value is farthest from 0.
void choose_zone(std::span<const double> values, Study& study);

/// Adds the opportunities in reach, and the times from the study's chosen zones.
void add_access(const Context& context, const City& city, const CityState& state,
                const Study& study, const StudyOptions& options, Outcome& outcome);

}  // namespace cityties::analysis
