#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cli/arguments.hpp"
#include "cli/progress.hpp"
#include "io/output.hpp"
#include "io/sheet.hpp"
#include "report/page.hpp"

namespace cityties::cli {

using Json = nlohmann::ordered_json;

/// One run of a command: what it says on stderr, the files it writes, and its summary.
class Run {
 public:
  Run(const CommonArguments& common, std::string_view command,
      std::vector<std::filesystem::path> inputs);

  [[nodiscard]] const Context& context() const { return context_; }

  /// Of a cluster's processes, only the first speaks and writes.
  [[nodiscard]] bool leads() const {
    return context_.cluster == nullptr || context_.cluster->rank() == 0;
  }

  /// Claims -o as a folder for summary.json and `names`, before any work is done.
  void claim_folder(std::vector<std::string> names);

  /// Claims -o as one file, and starts it.
  io::OutputFile& claim_file();

  /// For a command that the first process does by itself.
  void work_alone() { context_.cluster = nullptr; }

  /// Whether a folder was claimed. The rest of this group needs one.
  [[nodiscard]] bool writes() const { return !claimed_.empty(); }
  io::OutputFile& create(const std::string& name);
  void write(const std::string& name, const io::Sheet& sheet);
  void write(report::Page page);

  /// The file, if any, is removed once the results are written.
  void remove_when_done(const std::filesystem::path& checkpoint) {
    checkpoints_.push_back(checkpoint);
  }

  /// Commits the files, removes those of an earlier run that this one has no use for,
  /// and prints the summary: `results` as JSON, or the readable `table`.
  void finish(const Json& results, std::string_view table);

 private:
  const CommonArguments& common_;
  std::string command_;
  std::vector<std::filesystem::path> inputs_;
  Context context_;
  ProgressMeter progress_;
  std::vector<std::string> notes_;
  std::vector<std::string> warnings_;
  std::unique_ptr<io::OutputFolder> output_;
  std::vector<std::filesystem::path> checkpoints_;
  std::vector<std::string> claimed_;
  std::set<std::string> earlier_;
  std::vector<std::string> written_;
};

std::string_view name_of(Device device);

/// An object for each row.
Json to_json(const io::Sheet& sheet);

/// A table for the terminal: the first column to the left, and the rest to the right.
std::string aligned(const std::vector<report::Row>& rows);

}  // namespace cityties::cli
