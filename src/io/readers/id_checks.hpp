#pragma once

// The checks that every set of ids passes, whatever file or data frame it came from.

#include <span>
#include <string>
#include <string_view>

#include "cityties/context.hpp"
#include "cityties/input.hpp"

namespace cityties::io {

/// Whether a label is one that a row of totals would have: "Total", "Grand total", "Total North".
bool names_a_total(std::string_view label);

/// Questions ids, all different, of which two are one number written in two ways, one is in
/// scientific notation, or one names a total or a missing value.
void check_ids(const Context& context, const Input& file, std::span<const std::string> ids);

/// For ids that no table lists, so that each spelling in a table of pairs would make a node. Also
/// questions two that differ only in case.
void check_gathered_ids(const Context& context, const Input& file,
                        std::span<const std::string> ids);

/// For a join that lets some ids go unmatched. Questions any of those `strangers` that is one of
/// `ids` written in another way. `owner` says whose those are: "the nodes of links.csv".
void check_strangers(const Context& context, const Input& file,
                     std::span<const std::string> strangers, std::span<const std::string> ids,
                     const std::string& owner);

}  // namespace cityties::io
