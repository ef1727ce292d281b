#pragma once

#include <fmt/format.h>

#include <utility>

#include "cityties/error.hpp"

namespace cityties {

/// Throws InputError with a formatted message.
template <class... Argument>
[[noreturn]] void refuse(fmt::format_string<Argument...> message, Argument&&... arguments) {
  throw InputError(fmt::format(message, std::forward<Argument>(arguments)...));
}

}  // namespace cityties
