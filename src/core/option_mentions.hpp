#pragma once

// A message names an option in backticks, as `time_unit`, or with a value, as
// `missing=unreachable`. The command and Python each spell these in their own way.

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace cityties {

struct OptionMention {
  std::string_view name;
  std::optional<std::string_view> value{};
};

/// The text with each mention replaced by what `spell` returns. If that is nothing, the mention is
/// left as it is, since the backticks may be part of a user's own id.
std::string respell(std::string_view text,
                    const std::function<std::optional<std::string>(OptionMention)>& spell);

}  // namespace cityties
