#pragma once

// What street networks and rail lines share: a table of links, and a table of the places they join.

#include <string>
#include <vector>

#include "cityties/files.hpp"
#include "cityties/network.hpp"
#include "io/readers/pair_files.hpp"

namespace cityties::io {

struct Nodes {
  std::vector<std::string> ids;
  Places places;
  IdSource id_source{};
};

/// The coordinates must be of the kind that the zones have, if they have any.
Nodes read_nodes(const Context& context, const Input& file, const Zones& zones,
                 const PlaceOptions& options, DecimalMark decimal_mark);

struct LinkTable {
  /// Each is one direction.
  std::vector<Link> links{};
  /// Whether the table or the user said which links run both ways.
  bool directions_are_stated = false;
  /// A column that may say so too, in a way that we do not read; or empty.
  std::string unread_direction_column{};
};

/// Ends that are not among `ids` are refused as not among `ids_owner`, or are added if that is
/// empty.
LinkTable read_links(const Context& context, const Input& file, const PairColumnOptions& options,
                     PairKind kind, bool two_way, std::vector<std::string>& ids,
                     const std::string& ids_owner, UnusedOptions& unused);

}  // namespace cityties::io
