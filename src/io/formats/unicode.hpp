#pragma once

#include <string>
#include <string_view>

namespace cityties::io {

/// In Unicode's NFC, where an accented letter has one spelling whichever system saved it.
std::string composed(std::string_view text);

/// Without differences of case and width as well.
std::string folded(std::string_view text);

}  // namespace cityties::io
