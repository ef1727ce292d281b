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

/// From one of those names.
Doubt parse_doubt(std::string_view name);

/// For input that is most likely a mistake. Refuses it, with the remedy and the way to insist; or
/// only warns, if the context accepts this kind. Both texts are whole sentences.
void question(const Context& context, Doubt kind, std::string_view cause, std::string_view remedy);

}  // namespace cityties
