#pragma once

// The checks that every matrix of times passes, whatever file or data frame it came from.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "cityties/files.hpp"

namespace cityties::io {

/// `stored` has a row for each row of the zones' file, and `is_listed` tells whether the file names
/// one as an origin, if only to say that it has no way. Returns the zones that no time starts from.
std::vector<std::uint32_t> check_matrix(const Context& context, const Input& file,
                                        const StoredTimes& stored, const Zones& zones,
                                        const TimesFileOptions& options,
                                        const std::vector<bool>& is_listed);

/// For missing pairs that are most likely a mistake. Refuses, or only warns if the options say that
/// missing pairs have no way. Both texts are sentences.
void question_missing(const Context& context, const TimesFileOptions& options,
                      const std::string& cause, std::string_view remedy);

/// Up to `most` of the items, evenly spaced.
std::vector<std::uint32_t> spread_sample(std::span<const std::uint32_t> items, std::size_t most);

}  // namespace cityties::io
