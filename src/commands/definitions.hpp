#pragma once

// The definition of each command, and the groups of options that several of them have.

#include "cityties/analysis.hpp"
#include "commands/job.hpp"

namespace cityties::commands {

void define_city(Job& job);
void define_demo(Job& job);
void define_ties(Job& job);
void define_compare(Job& job);
void define_matrix(Job& job);
void define_simulate(Job& job);
void define_fit(Job& job);
void define_embed(Job& job);
void define_locate(Job& job);
void define_spread(Job& job);
void define_polycentricity(Job& job);
void define_communities(Job& job);

/// The folder of results, and the format of its tables.
void add_output(Job& job);

/// The device, threads, memory and so on.
void add_running(Job& job);

void add_seed(OptionList& options, std::uint64_t& seed);
void add_decimal_mark(OptionList& options, DecimalMark& mark);
void add_coordinates(OptionList& options, PlaceOptions& places);

/// Zones, a source of travel times, and rail lines. A job with an open city gets none of these.
analysis::CityRequest& add_city(Job& job);
void add_city_column(Job& job, analysis::CityRequest& city);

/// The options of `compare` that make up its scenarios. Add them after the city's.
void add_scenarios(Job& job, std::vector<analysis::ScenarioRequest>& scenarios);

}  // namespace cityties::commands
