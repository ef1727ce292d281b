#include <fmt/ranges.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <system_error>

#include "cityties/error.hpp"
#include "cli/cluster.hpp"
#include "cli/command_line.hpp"
#include "commands/progress.hpp"
#include "io/output/output_folder.hpp"

namespace {

constexpr int failed = 1;
constexpr int bad_input = 2;

extern "C" void clean_up_and_stop(int signal) {
  // NOLINTNEXTLINE(bugprone-signal-handler): it calls only unlink and rmdir
  cityties::io::Provisional::remove_all();
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

void handle_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    // A signal that was ignored, as under nohup, stays so.
    if (std::signal(signal, clean_up_and_stop) == SIG_IGN) {
      static_cast<void>(std::signal(signal, SIG_IGN));
    }
  }
  // A write past the quota then fails with a message.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
}

void run(const cityties::cli::CommandLine& line) {
  using namespace cityties;
  const auto cluster = cli::join_cluster(line);
  commands::ProgressMeter meter;
  const auto say = [&](std::string_view text) {
    meter.clear();
    fmt::print(stderr, "{}\n", text);
  };
  const commands::Answer answer = line.job->run(
      line.settings,
      {.spell = cli::spell_flag,
       .say = say,
       .progress = [&](std::string_view task, double done) { meter.update(task, done); },
       .cluster = cluster.get(),
       .words = line.words,
       .call = fmt::format("cityties {}", fmt::join(line.words, " "))});
  meter.clear();
  fmt::print("{}", line.prints_json ? answer.summary : answer.text);
  if (std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "The summary cannot be printed");
  }
}

int complain(const char* message, int status) {
  static_cast<void>(std::fprintf(stderr, "cityties: %s\n", message));
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  handle_signals();
  // igraph brings in OpenBLAS, whose idle threads would spin on the cores that ours need.
  setenv("OPENBLAS_NUM_THREADS", "1", /*replace=*/0);
  try {
    if (const auto line = cityties::cli::parse_command_line({argv + 1, argv + argc})) {
      run(*line);
    }
    return 0;
  } catch (const cityties::InputError& error) {
    return complain(error.what(), bad_input);
  } catch (const std::bad_alloc&) {
    return complain("Memory ran out. Set --memory to what is free, or use fewer threads.", failed);
  } catch (const std::exception& error) {
    return complain(error.what(), failed);
  }
}
