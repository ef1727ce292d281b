#pragma once

// Showing and saving the result of any analysis, as the command does. Link cityties::report.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "cityties/analysis.hpp"

namespace cityties::report {

enum class TableFormat : std::uint8_t { csv, parquet };
enum class MapFormat : std::uint8_t { geojson, gpkg };

/// A folder for report.html, summary.json and the tables.
struct Output {
  std::filesystem::path folder{};
  TableFormat tables = TableFormat::csv;
  MapFormat map = MapFormat::geojson;
};

/// How a result came about, for its summary and the end of its report.
struct Provenance {
  /// The name of the analysis, such as "ties". The result's own is taken if this is empty.
  std::string command{};
  /// What the user typed, as words and as one line.
  std::vector<std::string> words{};
  std::string call{};
  std::vector<std::filesystem::path> inputs{};
  std::vector<std::string> notes{};
  std::vector<std::string> warnings{};
  int threads = 0;
  int processes = 1;
};

struct Contents;

/// Owns a result, and is cheap to copy.
class Report {
 public:
  explicit Report(analysis::Study study);
  explicit Report(analysis::SimulationStudy study);
  explicit Report(Validation validation);
  explicit Report(analysis::FitStudy study);
  explicit Report(analysis::EmbedStudy study);
  explicit Report(analysis::LocateStudy study);
  explicit Report(analysis::SpreadStudy study);
  explicit Report(analysis::PolycentricityStudy study);
  explicit Report(analysis::CommunityStudy study);

  /// The main figures, as a table for a terminal.
  [[nodiscard]] const std::string& text() const;

  [[nodiscard]] const analysis::Tables& tables() const;

  /// The JSON of summary.json.
  [[nodiscard]] std::string summary(const Provenance& provenance = {}) const;

  /// One page with figures and maps, which opens with no network.
  [[nodiscard]] std::string html(const Provenance& provenance = {}) const;

  /// The page's headlines and first tables, with no scripts. It suits a notebook.
  [[nodiscard]] std::string brief_html(const Provenance& provenance = {}) const;

  /// Writes the folder. An earlier run's files are replaced, and no others.
  void save(const Context& context, const Output& output, const Provenance& provenance = {}) const;

  [[nodiscard]] const Contents& contents() const { return *contents_; }

 private:
  std::shared_ptr<const Contents> contents_;
};

}  // namespace cityties::report
