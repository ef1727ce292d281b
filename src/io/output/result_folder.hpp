#pragma once

// A folder of results. Its summary.json lists the files that runs wrote there, with a checksum of
// each, and only a file that is still as a run left it is ever replaced or removed.

#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cityties/context.hpp"
#include "io/output/output_folder.hpp"

namespace cityties::io {

class ResultFolder {
 public:
  /// `names` are the files that this run may write; an earlier run's are replaced or removed.
  /// `outdated` are others, such as the same tables in another format, which are only removed.
  /// Refuses at once if another run is using the folder, or if a file of the user's has one of the
  /// names.
  ResultFolder(const std::filesystem::path& folder, std::vector<std::string> names,
               std::span<const std::string> outdated,
               std::span<const std::filesystem::path> inputs);

  OutputFile& create(const std::string& name);

  /// Once all files are written. Adds "outputs", "earlier_outputs" and "checksums" to the summary,
  /// and warns of any file that will be set aside.
  void list_files(const Context& context, nlohmann::ordered_json& summary);

  /// Writes the summary, gives all files their names, and returns the summary's text.
  std::string commit(const nlohmann::ordered_json& summary);

 private:
  /// A file that the folder's summary lists.
  struct EarlierFile {
    /// Empty in a folder of format version 1, where an edit cannot be told.
    std::string checksum;
    /// Set if the file was found to have that checksum, as it was then.
    std::optional<FileStamp> verified{};
  };

  void read_summary();
  void verify(const std::string& name);
  [[nodiscard]] bool is_as_written(const std::string& name) const;

  OutputFolder folder_;
  std::vector<std::string> names_;
  std::vector<std::filesystem::path> inputs_;
  std::map<std::string, EarlierFile> earlier_;
  std::vector<std::pair<std::string, OutputFile*>> written_;
  std::vector<std::string> to_remove_;
  std::vector<std::string> to_set_aside_;
  std::filesystem::path aside_;
};

/// A summary as text, with any bytes that are not UTF-8 replaced.
std::string summary_text(const nlohmann::ordered_json& summary);

}  // namespace cityties::io
