#pragma once

#include <string>
#include <vector>

#include "cityties/report.hpp"
#include "io/output/result_folder.hpp"

namespace cityties::report {

/// What an analysis may write beside report.html and summary.json. This is known before it runs.
struct FolderFiles {
  /// Without their extensions.
  std::vector<std::string> tables;
  /// Tables that this run will not write, but that are removed if an earlier run did.
  std::vector<std::string> outdated_tables{};
  bool has_map = false;
};

FolderFiles study_files(bool has_stations);
FolderFiles simulation_files();
FolderFiles fit_files();
FolderFiles embed_files();
FolderFiles locate_files();
FolderFiles spread_files();
FolderFiles polycentricity_files();
FolderFiles community_files();

/// Claims a folder, so that a run is refused before its work if the results could not be written.
class FolderWriter {
 public:
  FolderWriter(Output output, const FolderFiles& files,
               const std::vector<std::filesystem::path>& inputs);

  /// Returns the text of summary.json. `provenance` is read as the writing goes on, so notes and
  /// warnings that the context adds to it meanwhile are in the summary.
  std::string write(const Context& context, const Report& report, const Provenance& provenance);

 private:
  void write_map(const Context& context, const analysis::Study& study);

  Output output_;
  io::ResultFolder folder_;
};

}  // namespace cityties::report
