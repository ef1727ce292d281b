#pragma once

// The checks that flows and distances pass, whatever file or data frame they came from.

#include <span>
#include <string>

#include "cityties/network_files.hpp"

namespace cityties::io {

/// Questions a node whose flow with each other is the sum of that one's other flows, as the margin
/// of a pivot table is.
void check_flows(const Context& context, const Input& file, std::span<const Flow> flows,
                 std::span<const std::string> ids);

/// These question numbers that seem to stand for distances that are not known: many zeros between
/// different points, or one like 999999 far above all others.
void check_distances(const Context& context, const Input& file, const Array& matrix);
void check_distances(const Context& context, const Input& file,
                     std::span<const WeightedPair> pairs);

}  // namespace cityties::io
