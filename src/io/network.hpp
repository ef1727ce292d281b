#pragma once

// What street networks and rail lines share: a table of links, and a table of the places they join.

#include <optional>
#include <string>
#include <vector>

#include "cityties/files.hpp"
#include "cityties/network.hpp"

namespace cityties::io {

struct Nodes {
  std::vector<std::string> ids;
  Places places;
};

/// The coordinates must be of the kind that the zones have, if they have any.
Nodes read_nodes(const Input& file, const Zones& zones, const PlaceOptions& options,
                 DecimalMark decimal_mark);

/// Ends that are not among `ids` are refused as not among `ids_owner`, or are added if that is
/// empty.
std::vector<Link> read_links(const Context& context, const Input& file,
                             const PairColumnOptions& options, std::vector<std::string>& ids,
                             const std::string& ids_owner);

}  // namespace cityties::io
