#include "core/doubts.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "core/refuse.hpp"
#include "core/resources.hpp"

namespace cityties {

Doubt parse_doubt(std::string_view name) {
  const auto named = std::ranges::find(doubt_names, name, [](auto entry) { return entry.first; });
  if (named == doubt_names.end()) {
    refuse("'{}' is not one of {}.", name, fmt::join(std::views::keys(doubt_names), ", "));
  }
  return named->second;
}

void question(const Context& context, Doubt kind, std::string_view cause, std::string_view remedy) {
  if (std::ranges::count(context.accepted, kind) == 0) {
    const auto named =
        std::ranges::find(doubt_names, kind, [](auto entry) { return entry.second; });
    refuse("{} {} If the input is right as it is, add `accept={}`.", cause, remedy, named->first);
  }
  warn(context, cause);
}

}  // namespace cityties
