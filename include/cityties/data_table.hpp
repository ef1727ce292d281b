#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cityties/id_source.hpp"

namespace cityties {

/// A table of results, which becomes CSV, Parquet, JSON, a data frame or part of a report.
struct DataTable {
  /// A column holds either texts or numbers. Among numbers, NaN is a blank.
  struct Column {
    std::string name;
    std::vector<std::string> texts{};
    std::vector<double> numbers{};
    /// If the texts are ids or labels, the columns of the input that they came from.
    std::vector<IdSource> sources{};
  };

  std::vector<Column> columns{};

  void add(std::string name, std::vector<std::string> texts) {
    columns.push_back({.name = std::move(name), .texts = std::move(texts)});
  }

  void add(std::string name, std::vector<double> numbers) {
    columns.push_back({.name = std::move(name), .numbers = std::move(numbers)});
  }

  void add_ids(std::string name, std::vector<std::string> ids, std::vector<IdSource> sources) {
    columns.push_back(
        {.name = std::move(name), .texts = std::move(ids), .sources = std::move(sources)});
  }

  [[nodiscard]] std::size_t rows() const {
    return columns.empty() ? 0 : columns.front().texts.size() + columns.front().numbers.size();
  }

  /// Null if there is no such column.
  [[nodiscard]] const Column* find(std::string_view name) const;

  /// Throws std::out_of_range if there is no such column.
  [[nodiscard]] const std::vector<double>& numbers(std::string_view name) const;

  /// Adds the rows of a table with the same columns, or takes its columns if this has none.
  void append(DataTable more);
};

}  // namespace cityties
