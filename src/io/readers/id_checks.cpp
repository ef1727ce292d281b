#include "io/readers/id_checks.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/doubts.hpp"
#include "core/text.hpp"
#include "io/formats/id_index.hpp"
#include "io/formats/numbers.hpp"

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

/// Each digit becomes 9, each capital A and each small letter a.
std::string shape_of(std::string_view id) {
  std::string shape(id);
  std::ranges::transform(shape, shape.begin(), [](unsigned char byte) {
    if (std::isalpha(byte) != 0) {
      return std::isupper(byte) != 0 ? 'A' : 'a';
    }
    return std::isdigit(byte) != 0 ? '9' : static_cast<char>(byte);
  });
  return shape;
}

/// NA is Namibia among GB and FR, and a missing value among 1 and 2.
void check_missing_ids(const Context& context, const Input& file,
                       std::span<const std::string> ids) {
  for (const std::string& id : ids) {
    const auto is_alike = [&](const std::string& other) {
      return other.size() == id.size() && !means_missing(other) && shape_of(other) == shape_of(id);
    };
    if (!id.empty() && means_missing(id) && std::ranges::none_of(ids, is_alike)) {
      question(context, Doubt::ids,
               fmt::format("{} has the id '{}', which mostly means that the id is not known.",
                           file.string(), id),
               "Fill it in, or remove its rows.");
    }
  }
}

void question_twins(const Context& context, const Input& file, Twins twins,
                    std::string_view remedy) {
  question(context, Doubt::ids,
           fmt::format("{} has both '{}' and '{}' as ids, which may be one id written in two ways.",
                       file.string(), twins.second, twins.first),
           remedy);
}

}  // namespace

bool names_a_total(std::string_view label) {
  constexpr std::size_t longest = 60;
  static const std::vector<std::string_view> totals = split(
      "total totals subtotal all sum overall gesamt insgesamt summe totale totaal totalt ensemble "
      "合计 总计 合計 Итого итого Всего всего",
      ' ');
  // "All Saints" is a station.
  static const std::vector<std::string_view> wholes = split(
      "zones areas tracts wards districts regions cities places nodes stations origins "
      "destinations",
      ' ');
  // ALL and SUM may be the codes of stations.
  if (label.size() > longest || label == "ALL" || label == "SUM") {
    return false;
  }
  const std::string lower = lowercase(label.substr(0, label.find_last_not_of(":.") + 1));
  return std::ranges::count(totals, lower) > 0 || lower.starts_with("total ") ||
         lower.starts_with("subtotal ") || lower.ends_with(" total") ||
         (lower.starts_with("all ") && std::ranges::count(wholes, lower.substr(4)) > 0);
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
    question_twins(context, file, *twins, save_as_text);
  }
  check_missing_ids(context, file, ids);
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

void check_gathered_ids(const Context& context, const Input& file,
                        std::span<const std::string> ids) {
  check_ids(context, file, ids);
  // Of two ids that differ in case, at least one has a capital.
  TextMap<std::string_view> with_capitals;
  for (const std::string& id : ids) {
    if (std::string lower = lowercase(id); lower != id) {
      with_capitals.emplace(std::move(lower), id);
    }
  }
  for (const std::string& id : ids) {
    const auto twin = with_capitals.find(lowercase(id));
    if (twin != with_capitals.end() && twin->second != id) {
      question_twins(context, file, {twin->second, id}, "Write each id in one way.");
      return;
    }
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
