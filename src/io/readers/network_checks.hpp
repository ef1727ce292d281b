#pragma once

// The checks that every network passes, streets and rail alike.

#include <span>
#include <string>

#include "cityties/context.hpp"
#include "io/readers/links.hpp"

namespace cityties::io {

/// Questions links that seem to lack their way back, or whose times cannot be those of travel.
/// `name` is for messages. `places` are the nodes', or empty.
void check_links(const Context& context, const std::string& name, const LinkTable& table,
                 std::span<const std::string> ids, const Places& places);

}  // namespace cityties::io
