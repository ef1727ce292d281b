#pragma once

// The checks that every set of places passes, whatever file or data frame it came from.

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cityties/files.hpp"

namespace cityties::io {

bool could_be_degrees(const Places& places);

/// Refuses what cannot be on Earth, and questions a place far from the rest that is at 0, 0 or
/// seems to have its coordinates swapped or a sign lost. `where` says where a row is, for messages.
void check_places(const Context& context, const Places& places,
                  const std::function<std::string(std::size_t row)>& where);

[[noreturn]] void refuse_small_coordinates(const Input& file);

/// For places that were taken to be in metres: refuses if the people could not fit between them.
/// `population` may be empty.
void check_extent(const Input& file, const Places& places, std::span<const double> population);

/// Questions a layer's own coordinates if they mostly lie far from the centres of its shapes.
void check_on_own_shapes(const Context& context, const Input& file, const Places& places,
                         const Places& centres);

/// Refuses places that lie far from what they are joined to, `metres` being the distances.
void require_near(std::vector<double> metres, const Places& places, const Places& targets,
                  const std::string& places_name, const std::string& targets_name);

/// Questions the places to which a router moved the zones. `routed` and `metres_moved` have an
/// entry for each row of the zones' file, or are empty.
void check_routed_places(const Context& context, const Input& file, const Zones& zones,
                         const Places& routed, std::span<const double> metres_moved);

}  // namespace cityties::io
