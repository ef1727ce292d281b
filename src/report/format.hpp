#pragma once

// Numbers as people read them. One that is not finite is a dash.

#include <string>

#include "cityties/duration.hpp"

namespace cityties::report {

/// "1,234,567.8"
std::string grouped(double number, int decimals = 0);

/// To three figures, with a word for the large: "12.3 million", "45,678", "1.23".
std::string in_words(double number);

/// To three figures: "+0.131%".
std::string signed_percent(double percent);

/// "45%", of a share from 0 to 1.
std::string share_percent(double share);

/// "1 hour", "45 minutes"
std::string in_words(Duration duration);

}  // namespace cityties::report
