#include "io/id_index.hpp"

#include <algorithm>
#include <utility>

#include "core/refuse.hpp"
#include "core/text.hpp"
#include "io/numbers.hpp"
#include "io/unicode.hpp"

namespace cityties::io {
namespace {

std::string_view without_zeros(std::string_view id) {
  return id.substr(std::min(id.find_first_not_of('0'), id.size()));
}

std::string_view without_decimal(std::string_view id) {
  return id.ends_with(".0") ? id.substr(0, id.size() - 2) : id;
}

bool is_scientific(std::string_view id) {
  return lowercase(id).find("e+") != std::string::npos &&
         (read_number(id, DecimalMark::point) || read_number(id, DecimalMark::comma));
}

std::string_view likely_cause(std::string_view stranger, std::span<const std::string> ids,
                              std::string_view otherwise) {
  const auto matches_after = [&](auto change) {
    return std::ranges::any_of(ids, [&](const auto& id) { return change(id) == change(stranger); });
  };
  if (matches_after(without_zeros)) {
    return "One of the files has lost leading zeros: save its ids as text.";
  }
  if (is_scientific(stranger) || std::ranges::any_of(ids, is_scientific)) {
    return "One of the files has ids in scientific notation, which loses digits: save them as "
           "text.";
  }
  if (matches_after(without_decimal)) {
    return "One of the files has ids written as decimals, with '.0': save them as text.";
  }
  if (matches_after(folded)) {
    return "The files differ in upper and lower case: make them agree.";
  }
  return otherwise;
}

}  // namespace

IdIndex::IdIndex(std::span<const std::string> ids, std::string owner)
    : ids_(ids), owner_(std::move(owner)) {
  positions_.reserve(ids.size());
  for (std::uint32_t i = 0; i < ids.size(); ++i) {
    std::string_view key = ids[i];
    if (std::string spelling = composed(key); spelling != key) {
      key = *respelt_.emplace_back(std::make_unique<const std::string>(std::move(spelling)));
    }
    positions_.emplace(key, i);
  }
}

std::uint32_t IdIndex::find_composed(std::string_view id) const {
  const auto found = positions_.find(composed(id));
  return found == positions_.end() ? unknown : found->second;
}

std::vector<std::uint32_t> IdIndex::find_all(std::span<const std::string> ids,
                                             const std::string& place,
                                             std::string_view remedy) const {
  std::vector<std::uint32_t> positions;
  std::vector<std::string> strangers;
  for (const std::string& id : ids) {
    positions.push_back(find(id));
    if (positions.back() == unknown) {
      strangers.push_back(id);
    }
  }
  if (!strangers.empty()) {
    refuse_unknown(place, strangers, remedy);
  }
  return positions;
}

void IdIndex::refuse_unknown(const std::string& place, std::span<const std::string> strangers,
                             std::string_view remedy) const {
  const std::string others =
      strangers.size() > 1 ? fmt::format(" (nor {})", quote_some(strangers.subspan(1))) : "";
  refuse("{}: the id {} is not among {}{}, whose ids are {}. {}", place,
         quote_some(strangers.first(1)), owner_, others, quote_some(ids_),
         likely_cause(strangers.front(), ids_, remedy));
}

void refuse_blank_id(const std::string& place) {
  refuse("{}: the id is blank. Fill it in, or remove the row.", place);
}

std::string quote_some(std::span<const std::string> texts, std::size_t most) {
  constexpr std::size_t longest = 60;
  std::string list;
  for (const std::string& text : texts.first(std::min(most, texts.size()))) {
    list += fmt::format("{}'{:.{}}'", list.empty() ? "" : ", ", text, longest);
  }
  return texts.size() > most ? fmt::format("{} and {} more", list, texts.size() - most) : list;
}

}  // namespace cityties::io
