#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/arguments.hpp"
#include "cli/progress.hpp"
#include "io/output.hpp"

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

  /// Null unless there is somewhere to write.
  [[nodiscard]] io::OutputFolder* output() { return output_ ? &*output_ : nullptr; }

  /// The file, if any, is removed once the results are written.
  void remove_when_done(const std::filesystem::path& checkpoint) {
    checkpoints_.push_back(checkpoint);
  }

  /// Commits the files, and prints the summary: `results` as JSON, or the readable `table`.
  void finish(const Json& results, std::string_view table);

 private:
  const CommonArguments& common_;
  std::string command_;
  std::vector<std::filesystem::path> inputs_;
  Context context_;
  ProgressMeter progress_;
  std::vector<std::string> notes_;
  std::vector<std::string> warnings_;
  std::optional<io::OutputFolder> output_;
  std::vector<std::filesystem::path> checkpoints_;
  bool writes_summary_ = false;
};

std::string_view name_of(Device device);

/// With commas between the thousands.
std::string grouped(double number, int decimals = 0);

}  // namespace cityties::cli
