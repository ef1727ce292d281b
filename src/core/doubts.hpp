#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "cityties/context.hpp"

namespace cityties {

inline constexpr std::array<std::pair<std::string_view, Doubt>, 5> doubt_names{
    {{"ids", Doubt::ids},
     {"totals", Doubt::totals},
     {"places", Doubt::places},
     {"one-way", Doubt::one_way},
     {"times", Doubt::times}}};

/// Reports input that is most likely a mistake. It is refused, with the remedy and the way to
/// insist, unless the context accepts this kind of doubt, in which case it draws a warning. Both
/// texts must be whole sentences.
void question(const Context& context, Doubt kind, std::string_view cause, std::string_view remedy);

}  // namespace cityties
