#pragma once

// Sums and averages results by zone into the rows of a table: zones, groups or the whole study.

#include <algorithm>
#include <array>
#include <functional>
#include <string>
#include <vector>

#include "cityties/analysis/study.hpp"
#include "core/vectors.hpp"

namespace cityties::analysis {

using Values = std::vector<double>;

template <class Function>
Values combine(const Values& first, const Values& second, const Function& function) {
  Values result(first.size());
  std::ranges::transform(first, second, result.begin(), function);
  return result;
}

inline Values ratio(const Values& first, const Values& second) {
  return combine(first, second, std::divides{});
}

class TieRows {
 public:
  TieRows(const Study& study, Per per)
      : study_(study), per_(per), zones_(study.zones_with_results()) {}

  [[nodiscard]] bool are_zones() const { return per_ == Per::zone; }

  /// A table whose one column names the rows.
  [[nodiscard]] DataTable start_table() const {
    DataTable table;
    if (are_zones()) {
      table.add_ids("id", names(), {study_.zones.id_source});
    } else {
      table.add_ids("group", names(), {source_of(study_.zones.groups)});
    }
    return table;
  }

  [[nodiscard]] IdSource source_of(const Labels& labels) const {
    return {study_.zones.file.string(), labels.column, labels.is_text};
  }

  [[nodiscard]] std::vector<std::string> names() const {
    if (are_zones()) {
      return pick(study_.zones.ids, zones_);
    }
    return per_ == Per::group ? study_.zones.groups.names : std::vector<std::string>{"all"};
  }

  [[nodiscard]] Values sum(const Values& values) const {
    if (are_zones()) {
      return pick(values, zones_);
    }
    Values sums(names().size());
    for (const std::uint32_t zone : zones_) {
      sums[per_ == Per::group ? study_.zones.groups.of[zone] : 0] += values[zone];
    }
    return sums;
  }

  [[nodiscard]] Values mean(const Values& values, const Values& people) const {
    if (are_zones()) {
      return pick(values, zones_);
    }
    const auto weigh = [](double value, double weight) { return weight > 0 ? value * weight : 0; };
    return ratio(sum(combine(values, people, weigh)), sum(people));
  }

  void add_labels(DataTable& table) const {
    for (const auto& [name, labels] :
         {std::pair("city", &study_.zones.cities), {"group", &study_.zones.groups}}) {
      if (are_zones() && !labels->names.empty()) {
        table.add_ids(name, pick(labels->names, pick(labels->of, zones_)), {source_of(*labels)});
      }
    }
  }

 private:
  const Study& study_;
  Per per_;
  std::vector<std::uint32_t> zones_;
};

/// [measure][zone], in the order of impact_measures.
inline std::array<Values, 3> measures_of(const BudgetTies& ties) {
  Values local(ties.outgoing.size());
  for (std::size_t zone = 0; zone < local.size(); ++zone) {
    local[zone] = ties.local(zone);
  }
  return {ties.outgoing, ties.incoming, std::move(local)};
}

}  // namespace cityties::analysis
