#include "core/option_mentions.hpp"

#include <algorithm>

#include "cityties/error.hpp"

namespace cityties {
namespace {

/// Reads what stands between two backticks.
std::optional<OptionMention> parse_mention(std::string_view quoted) {
  const std::size_t equals = quoted.find('=');
  const std::string_view name = quoted.substr(0, equals);
  const auto is_in_names = [](char letter) {
    return letter == '_' || (letter >= 'a' && letter <= 'z');
  };
  if (name.empty() || !std::ranges::all_of(name, is_in_names)) {
    return std::nullopt;
  }
  return equals == std::string_view::npos ? OptionMention{name}
                                          : OptionMention{name, quoted.substr(equals + 1)};
}

}  // namespace

std::string respell(std::string_view text,
                    const std::function<std::optional<std::string>(OptionMention)>& spell) {
  std::string result;
  while (true) {
    const std::size_t open = text.find('`');
    const std::size_t close = open == std::string_view::npos ? open : text.find('`', open + 1);
    if (close == std::string_view::npos) {
      return result.append(text);
    }
    const std::optional<OptionMention> mention =
        parse_mention(text.substr(open + 1, close - open - 1));
    if (const std::optional<std::string> spelling = mention ? spell(*mention) : std::nullopt) {
      result.append(text.substr(0, open)).append(*spelling);
      text.remove_prefix(close + 1);
    } else {
      result.append(text.substr(0, open + 1));
      text.remove_prefix(open + 1);
    }
  }
}

std::vector<std::string> InputError::options() const {
  std::vector<std::string> names;
  respell(what(), [&](OptionMention mention) {
    if (std::ranges::count(names, mention.name) == 0) {
      names.emplace_back(mention.name);
    }
    return std::optional<std::string>("");
  });
  return names;
}

}  // namespace cityties
