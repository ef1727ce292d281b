#pragma once

// Days and hours as fare systems write them.

#include <optional>
#include <string_view>

namespace cityties::io {

/// "2014-01-20" of "2014-01-20 08:15" or "2014-01-20T08:15:00Z"; all of a text with no time.
std::string_view day_part(std::string_view text);

/// Of such a time, or of "8" or "08:15", as written: no time zone is applied.
std::optional<int> hour_of(std::string_view text);

/// Of 2014-01-20, 2014/01/20, 20140120, an English day's name, "weekday" or "weekend". 03/01/2014
/// could be either.
std::optional<bool> is_weekend(std::string_view day);

}  // namespace cityties::io
