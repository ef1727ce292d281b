#include "io/readers/id_checks.hpp"

#include <optional>
#include <utility>

#include "core/doubts.hpp"
#include "core/text.hpp"
#include "io/formats/id_index.hpp"

namespace cityties::io {
namespace {

constexpr std::string_view save_as_text =
    "Write each id in one way, and save the column as text so that it keeps its zeros and digits.";

using Twins = std::pair<std::string_view, std::string_view>;

/// An id of each list that differ only in how they write a number.
std::optional<Twins> find_twins(std::span<const std::string> some,
                                std::span<const std::string> others) {
  TextMap<std::string_view> by_number;
  for (const std::string& id : some) {
    by_number.emplace(as_plain_number(id), id);
  }
  for (const std::string& id : others) {
    const auto twin = by_number.find(as_plain_number(id));
    if (twin != by_number.end() && twin->second != id) {
      return Twins{twin->second, id};
    }
  }
  return std::nullopt;
}

}  // namespace

bool names_a_total(std::string_view label) {
  constexpr std::size_t longest = 60;
  if (label.size() < 5 || label.size() > longest || label.find_first_of("tT") == label.npos) {
    return false;
  }
  const std::string lower = lowercase(label.substr(0, label.find_last_not_of(":.") + 1));
  return lower == "total" || lower == "totals" || lower == "subtotal" ||
         lower.starts_with("total ") || lower.starts_with("subtotal ") || lower.ends_with(" total");
}

void check_ids(const Context& context, const Input& file, std::span<const std::string> ids) {
  // Most ids are written plainly, and only the rest can be another's twin.
  std::vector<std::string> unplain;
  for (const std::string& id : ids) {
    if (as_plain_number(id) != id) {
      unplain.push_back(id);
    }
  }
  if (const auto twins = unplain.empty() ? std::nullopt : find_twins(unplain, ids)) {
    question(
        context, Doubt::ids,
        fmt::format("{} has both '{}' and '{}' as ids, which may be one id written in two ways.",
                    file.string(), twins->second, twins->first),
        save_as_text);
  }
  if (const auto shortened = std::ranges::find_if(unplain, is_scientific);
      shortened != unplain.end()) {
    question(context, Doubt::ids,
             fmt::format("{} has the id '{}' in scientific notation, which may have lost digits.",
                         file.string(), *shortened),
             save_as_text);
  }
  if (const auto total = std::ranges::find_if(ids, names_a_total); total != ids.end()) {
    question(context, Doubt::totals,
             fmt::format("{} has the id '{}', which seems to be a total.", file.string(), *total),
             "Remove its rows.");
  }
}

void check_strangers(const Context& context, const Input& file,
                     std::span<const std::string> strangers, std::span<const std::string> ids,
                     const std::string& owner) {
  if (const auto twins = strangers.empty() ? std::nullopt : find_twins(strangers, ids)) {
    question(context, Doubt::ids,
             fmt::format("{}: the id '{}' is not among {}, but '{}' is.", file.string(),
                         twins->first, owner, twins->second),
             save_as_text);
  }
}

}  // namespace cityties::io
