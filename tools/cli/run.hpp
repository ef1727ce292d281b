#pragma once

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cityties/data_table.hpp"
#include "cli/arguments.hpp"
#include "cli/progress.hpp"
#include "io/output/result_folder.hpp"
#include "report/page.hpp"

namespace cityties::cli {

using Json = nlohmann::ordered_json;

/// A run's results, for a caller in the same process. Tables and the page are made when asked for.
struct Capture {
  std::string summary;
  std::string table;
  /// By the file's name, without its extension.
  std::map<std::string, std::function<DataTable()>> sheets;
  std::function<report::Page()> page;
  /// Of `matrix`, if it has no -o.
  std::vector<double> matrix;
};

/// One run of a command: what it says on stderr, the files it writes, and its summary.
class Run {
 public:
  Run(const CommonArguments& common, std::string_view command, const Inputs& inputs);

  [[nodiscard]] const Context& context() const { return context_; }

  /// Of a cluster's processes, only the first speaks and writes.
  [[nodiscard]] bool leads() const {
    return context_.cluster == nullptr || context_.cluster->rank() == 0;
  }

  /// Claims -o as a folder for summary.json and `names`, before any work is done. An earlier run's
  /// `outdated` files are removed, though this one will not write them.
  void claim_folder(const std::vector<std::string>& names,
                    const std::vector<std::string>& outdated = {});

  /// Claims -o as one file, and starts it.
  io::OutputFile& claim_file();

  /// For a command that the first process does by itself.
  void work_alone() { context_.cluster = nullptr; }

  [[nodiscard]] bool has_folder() const { return folder_ != nullptr; }

  /// Whether anybody takes tables and a report: a folder, or a capture.
  [[nodiscard]] bool writes() const { return has_folder() || common_.capture != nullptr; }

  /// These call make(*study) if and when the result is wanted.
  template <class Study, class Make>
  void offer(const std::string& name, const std::shared_ptr<Study>& study, Make make) {
    offer_sheet(name, [study, make] { return make(*study); });
  }
  template <class Study, class Make>
  void offer(const std::shared_ptr<Study>& study, Make make) {
    offer_page([study, make] { return make(*study); });
  }

  void write(const std::string& name, DataTable sheet);
  void write(report::Page page);

  /// Into the folder: a feature for each row of `properties`, which is about `zone_of[row]`.
  void write_map(const Zones& zones, std::span<const std::uint32_t> zone_of,
                 const DataTable& properties);

  /// The file, if any, is removed once the results are written.
  void remove_when_done(const std::filesystem::path& checkpoint) {
    checkpoints_.push_back(checkpoint);
  }

  /// Commits the files, removes those of an earlier run that this one has no use for,
  /// and prints the summary: `results` as JSON, or the readable `table`.
  void finish(const Json& results, std::string_view table);

 private:
  void offer_sheet(const std::string& name, std::function<DataTable()> make);
  void offer_page(std::function<report::Page()> make);

  /// Prints a line on stderr, unless the results are captured.
  void say(std::string_view line);

  const CommonArguments& common_;
  std::string command_;
  std::vector<std::filesystem::path> inputs_;
  Context context_;
  ProgressMeter progress_;
  std::vector<std::string> notes_;
  std::vector<std::string> warnings_;
  /// At most one of these is set: the folder of results, or the folder of a single file.
  std::unique_ptr<io::ResultFolder> folder_;
  std::unique_ptr<io::OutputFolder> file_folder_;
  std::vector<std::filesystem::path> checkpoints_;
};

std::string as_flags(std::string_view text);

std::string_view name_of(Device device);

/// An object for each row. Whole numbers have no decimal point.
Json to_json(const DataTable& sheet);

/// A table for the terminal: the first column to the left, and the rest to the right.
std::string aligned(const std::vector<report::Row>& rows);

}  // namespace cityties::cli
