#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cityties::io {

/// A table of results, which becomes CSV, JSON, GeoJSON or part of a report.
struct Sheet {
  /// Of texts, or else of numbers, among which NaN is a blank.
  struct Column {
    std::string name;
    std::vector<std::string> texts{};
    std::vector<double> numbers{};
  };

  std::vector<Column> columns{};

  void add(std::string name, std::vector<std::string> texts) {
    columns.push_back({.name = std::move(name), .texts = std::move(texts)});
  }

  void add(std::string name, std::vector<double> numbers) {
    columns.push_back({.name = std::move(name), .numbers = std::move(numbers)});
  }

  [[nodiscard]] std::size_t rows() const {
    return columns.empty() ? 0 : columns.front().texts.size() + columns.front().numbers.size();
  }

  [[nodiscard]] const Column* find(std::string_view name) const;

  /// The column must be there.
  [[nodiscard]] const std::vector<double>& numbers(std::string_view name) const {
    return find(name)->numbers;
  }

  /// Adds the rows of a sheet with the same columns, or takes its columns if this has none.
  void append(Sheet more);
};

}  // namespace cityties::io
