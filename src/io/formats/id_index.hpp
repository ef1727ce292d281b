#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/formats/names.hpp"

namespace cityties::io {

struct TextHash : boost::hash<std::string_view> {
  using is_transparent = void;
};

/// Owns its keys, and is searched by views.
template <class Value>
using TextMap = boost::unordered_flat_map<std::string, Value, TextHash, std::equal_to<>>;

/// Finds the position of an id, however its accents are encoded. The ids must outlive the index.
class IdIndex {
 public:
  static constexpr std::uint32_t unknown = 0xffff'ffff;

  /// `owner` ends the sentence "... is not among": for example "the zones of zones.csv".
  /// `remedy` is the advice for an id that is not there, where no other is given.
  IdIndex(std::span<const std::string> ids, std::string owner,
          std::string remedy =
              "Use the same ids in both files, or name the right column with `id_column`.");

  [[nodiscard]] std::span<const std::string> ids() const { return ids_; }

  /// Of a repeated id, the first position.
  [[nodiscard]] std::uint32_t find(std::string_view id) const {
    const auto found = positions_.find(id);
    return found == positions_.end() ? find_composed(id) : found->second;
  }

  /// The position of each id. Any that are not there are refused, as by refuse_unknown.
  [[nodiscard]] std::vector<std::uint32_t> find_all(std::span<const std::string> ids,
                                                    const std::string& where,
                                                    std::string_view remedy = {}) const;

  /// Names the ids that were not found beside some that exist, and the likely cause.
  /// `remedy` is given if no cause can be told.
  [[noreturn]] void refuse_unknown(const std::string& where, std::span<const std::string> strangers,
                                   std::string_view remedy = {}) const;

 private:
  [[nodiscard]] std::uint32_t find_composed(std::string_view id) const;

  std::span<const std::string> ids_;
  std::string owner_;
  std::string remedy_;
  /// The keys of those ids that were not composed already.
  std::vector<std::unique_ptr<const std::string>> respelt_;
  boost::unordered_flat_map<std::string_view, std::uint32_t> positions_;
};

/// Whether an id is a number as R and spreadsheets shorten it, such as 1e+05 or 6.177E+17.
bool is_scientific(std::string_view id);

/// An id that is a whole number, however it is written, as plain digits: "7" for "007", "7.0" and
/// "7e+00". Any other id is returned as it is.
std::string as_plain_number(std::string_view id);

[[noreturn]] void refuse_blank_id(const std::string& where);

}  // namespace cityties::io
