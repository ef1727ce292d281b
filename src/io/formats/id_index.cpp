#include "io/formats/id_index.hpp"

#include <algorithm>
#include <utility>

#include "core/refuse.hpp"
#include "core/text.hpp"
#include "io/formats/numbers.hpp"
#include "io/formats/unicode.hpp"

namespace cityties::io {
namespace {

std::string_view without_zeros(std::string_view id) {
  return id.substr(std::min(id.find_first_not_of('0'), id.size()));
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
  if (matches_after(as_plain_number)) {
    return "One of the files has ids written as decimals, with '.0': save them as text.";
  }
  if (stranger.starts_with('X') && std::ranges::count(ids, stranger.substr(1)) > 0) {
    return "R puts an X before a name that starts with a digit: use check.names = FALSE there, or "
           "remove each X.";
  }
  if (matches_after(folded)) {
    return "The files differ in upper and lower case: make them agree.";
  }
  return otherwise;
}

}  // namespace

bool is_scientific(std::string_view id) {
  const std::size_t plus = id.find('+');
  return plus != std::string_view::npos && plus > 1 && std::tolower(id[plus - 1]) == 'e' &&
         (read_number(id, DecimalMark::point) || read_number(id, DecimalMark::comma));
}

std::string as_plain_number(std::string_view id) {
  if (is_scientific(id)) {
    return fmt::format("{:.0f}", read_number(id, DecimalMark::point).value_or(NAN));
  }
  const std::size_t digits = std::min(id.find_first_not_of("0123456789"), id.size());
  const std::string_view rest = id.substr(digits);
  const bool is_whole = rest.empty() || rest == ".0" || rest == ".00" || rest == ",0";
  if (digits == 0 || !is_whole) {
    return std::string(id);
  }
  const std::string_view plain = without_zeros(id.substr(0, digits));
  return plain.empty() ? "0" : std::string(plain);
}

IdIndex::IdIndex(std::span<const std::string> ids, std::string owner, std::string remedy)
    : ids_(ids), owner_(std::move(owner)), remedy_(std::move(remedy)) {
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
                                             const std::string& where,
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
    refuse_unknown(where, strangers, remedy);
  }
  return positions;
}

void IdIndex::refuse_unknown(const std::string& where, std::span<const std::string> strangers,
                             std::string_view remedy) const {
  const std::string others =
      strangers.size() > 1 ? fmt::format(" (nor {})", quote_some(strangers.subspan(1))) : "";
  refuse("{}: the id {} is not among {}{}, whose ids are {}. {}", where,
         quote_some(strangers.first(1)), owner_, others, quote_some(ids_),
         likely_cause(strangers.front(), ids_, remedy.empty() ? remedy_ : remedy));
}

void refuse_blank_id(const std::string& where) {
  refuse("{}: the id is blank. Fill it in, or remove the row.", where);
}

}  // namespace cityties::io
