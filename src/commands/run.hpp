#pragma once

// One run of a command: what it says on the way, the folder it writes, and its answer.

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cityties/report.hpp"
#include "commands/option.hpp"
#include "report/folder_writer.hpp"

namespace cityties::commands {

/// How a user would write an option, with a value or without.
using Speller = std::string (*)(const Option&, std::optional<std::string_view> value);

/// What differs between the command line and Python.
struct FrontEnd {
  Speller spell;
  /// Shows a note or a warning as it arises. May be empty.
  std::function<void(std::string_view line)> say{};
  std::function<void(std::string_view task, double done)> progress{};
  Cluster* cluster = nullptr;
  /// What the user typed, as words and as one line.
  std::vector<std::string> words{};
  std::string call{};
  /// Whether the caller will take tables and a report from the answer, even with no folder.
  bool keeps_results = false;
};

/// A city for many questions, with the way it was opened.
struct OpenedCity {
  /// Null only where the options of its questions are being listed.
  std::shared_ptr<const analysis::City> city{};
  /// The device, threads and so on, which its questions take unless they give their own.
  Context context{};
  report::Provenance provenance{};
  std::uint64_t seed = 1;
};

struct Answer {
  /// Both are empty for a process of a cluster that is not the first.
  std::string text{};
  std::string summary{};
  report::Provenance provenance{};
  /// At most one of these is set, according to the command.
  std::optional<report::Report> report{};
  std::vector<double> matrix{};
  std::shared_ptr<const OpenedCity> city{};
};

class Run {
 public:
  /// `spell_options` puts a message into the front end's words.
  Run(Context context, const FrontEnd& front_end, report::Provenance provenance,
      std::function<std::string(std::string_view)> spell_options);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run() = default;

  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] report::Provenance& provenance() { return answer_.provenance; }

  /// Of a cluster's processes, only the first speaks and writes.
  [[nodiscard]] bool leads() const {
    return front_end_.cluster == nullptr || front_end_.cluster->rank() == 0;
  }

  /// Whether anybody will look at more than the summary.
  [[nodiscard]] bool keeps_results() const { return writer_ || front_end_.keeps_results; }

  /// Call this before any work is done. It does nothing if no folder was asked for.
  void claim(const report::Output& output, const report::FolderFiles& files);

  /// Each of these ends the run, and writes the folder if one was claimed.
  Answer finish(const report::Report& report);
  Answer finish(analysis::PairMatrix matrix, const std::filesystem::path& file);
  Answer finish(analysis::City city, std::uint64_t seed);

 private:
  void say(std::string_view line) const;

  const FrontEnd& front_end_;
  Context context_;
  Answer answer_;
  std::filesystem::path folder_;
  std::optional<report::FolderWriter> writer_;
};

}  // namespace cityties::commands
