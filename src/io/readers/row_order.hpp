#pragma once

// Two tables without ids are joined by position, which their names and places must not contradict.

#include "cityties/files.hpp"

namespace cityties::io {

/// Questions `changed` if it has some of the names or places of `base` in other rows.
void check_same_order(const Context& context, const Input& base, const Input& changed,
                      const ZoneFileOptions& options);

}  // namespace cityties::io
