#include "core/doubts.hpp"

#include <algorithm>

#include "core/refuse.hpp"
#include "core/resources.hpp"

namespace cityties {

void question(const Context& context, Doubt kind, std::string_view cause, std::string_view remedy) {
  if (std::ranges::count(context.accepted, kind) == 0) {
    const auto named =
        std::ranges::find(doubt_names, kind, [](auto entry) { return entry.second; });
    refuse("{} {} If the input is right as it is, add `accept={}`.", cause, remedy, named->first);
  }
  warn(context, cause);
}

}  // namespace cityties
