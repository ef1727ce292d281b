#pragma once

// All pairs' times, ranks or tie probabilities.

#include <string>
#include <vector>

#include "cityties/analysis/city.hpp"
#include "cityties/matrix.hpp"

namespace cityties::analysis {

/// A square matrix with origins as rows.
struct PairMatrix {
  /// Of the rows and the columns. Residents are "zone:1", "zone:2" and so on.
  std::vector<std::string> ids{};
  /// [origin][destination]; empty if they were written to a file.
  std::vector<double> values{};
  Device device = Device::cpu;
};

struct MatrixRequest {
  MatrixOptions options{};
  /// A .npy or .csv file to write as the rows are made. Without it they are kept in memory.
  std::filesystem::path output{};
  /// Files that the output must not replace.
  std::vector<std::filesystem::path> inputs{};
};

PairMatrix matrix(const Context& context, const City& city, const MatrixRequest& request);
PairMatrix matrix(const Context& context, CityRequest city, const MatrixRequest& request);

}  // namespace cityties::analysis
