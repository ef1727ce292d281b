#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>

#include "cityties/error.hpp"
#include "cli/arguments.hpp"
#include "cli/cluster.hpp"
#include "cli/commands.hpp"
#include "cli/run.hpp"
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
    if (auto arguments = cityties::cli::parse_arguments({argv + 1, argv + argc})) {
      const auto cluster = cityties::cli::join_cluster(*arguments);
      arguments->common.context.cluster = cluster.get();
      std::visit([&](const auto& command) { run_command(arguments->common, command); },
                 arguments->command);
    }
    return 0;
  } catch (const cityties::InputError& error) {
    return complain(cityties::cli::as_flags(error.what()).c_str(), bad_input);
  } catch (const std::bad_alloc&) {
    return complain("Memory ran out. Set --memory to what is free, or use fewer threads.", failed);
  } catch (const std::exception& error) {
    return complain(error.what(), failed);
  }
}
