#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <string_view>

#include "commands/option.hpp"

namespace cityties::python {

/// An option as Python has it: time_unit=, two_way=True, unreachable=-1 or missing="unreachable".
inline std::string spell_keyword(const commands::Option& option,
                                 std::optional<std::string_view> value) {
  using commands::Kind;
  if (!value) {
    return option.name + (option.kind == Kind::flag ? "=True" : "=");
  }
  const char* quote = option.kind == Kind::number || option.kind == Kind::count ? "" : "\"";
  return fmt::format("{0}={1}{2}{1}", option.name, quote, *value);
}

}  // namespace cityties::python
