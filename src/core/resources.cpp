#include "core/resources.hpp"

#include <omp.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <mutex>

#include "core/allocation.hpp"
#include "core/quantity.hpp"
#include "core/refuse.hpp"

namespace cityties {
namespace {

/// Returns this process's share of the cores and memory. Processes on one machine split them, even
/// if the launcher lets each use all.
Allocation own_share(const Context& context) {
  static const Allocation whole = find_allocation();
  const int sharers = context.cluster != nullptr ? context.cluster->local_size() : 1;
  return {whole.cores / sharers, whole.memory_bytes / sharers};
}

}  // namespace

std::string_view version() {
  return CITYTIES_VERSION;
}

int thread_count(const Context& context) {
  if (context.threads < 0 || context.threads > max_threads) {
    refuse("{} threads were asked for. Give 1 to {}, or 0 for every core.", context.threads,
           max_threads);
  }
  if (context.threads > 0) {
    return context.threads;
  }
  // OpenMP's own limit accounts for OMP_NUM_THREADS and for the cores that this process is bound
  // to.
  return std::clamp(own_share(context).cores, 1, omp_get_max_threads());
}

std::size_t memory_limit(const Context& context) {
  if (context.memory_bytes > 0) {
    return context.memory_bytes;
  }
  return own_share(context).memory_bytes;
}

void require_memory(const Context& context, double bytes, std::string_view what) {
  const auto limit = static_cast<double>(memory_limit(context));
  if (bytes > limit) {
    refuse("{} needs about {} of memory, but the limit is {}. {} or make the job smaller.", what,
           format_bytes(bytes), format_bytes(limit),
           context.memory_bytes > 0 ? "Raise `memory`"
                                    : "Use a larger machine, container or allocation,");
  }
}

Context fit_to_memory(const Context& context, double shared_bytes, double bytes_per_thread) {
  require_memory(context, shared_bytes + bytes_per_thread, "This job");
  const double spare_bytes = static_cast<double>(memory_limit(context)) - shared_bytes;
  Context fitted = context;
  fitted.threads = static_cast<int>(
      std::clamp<double>(spare_bytes / bytes_per_thread, 1, thread_count(context)));
  fitted.memory_bytes = static_cast<std::size_t>(spare_bytes);
  return fitted;
}

void report_progress(const Context& context, std::string_view task, double done) {
  if (context.progress) {
    context.progress(task, done);
  }
}

void note(const Context& context, std::string_view text) {
  if (context.note) {
    context.note(text);
  }
}

void warn(const Context& context, std::string_view text) {
  if (context.warn) {
    context.warn(text);
  }
}

Context for_threads(const Context& context) {
  const auto in_turn = [turn = std::make_shared<std::mutex>()](const auto& hear) {
    return [turn, hear](std::string_view text) {
      const std::scoped_lock lock(*turn);
      if (hear) {
        hear(text);
      }
    };
  };
  Context shared = context;
  shared.note = in_turn(context.note);
  shared.warn = in_turn(context.warn);
  return shared;
}

std::size_t parse_bytes(std::string_view text) {
  constexpr std::string_view prefixes = "kmgt";
  const auto size = parse_quantity(text);
  if (size && !size->unit.empty()) {
    const auto power = prefixes.find(size->unit.front());
    const std::string rest = size->unit.substr(1);
    if (power != std::string_view::npos && (rest.empty() || rest == "b" || rest == "ib")) {
      const double bytes = size->amount * std::pow(rest == "ib" ? 1024 : 1000, power + 1);
      if (bytes >= 1 && bytes < 1e18) {
        return static_cast<std::size_t>(bytes);
      }
    }
  }
  refuse("'{}' is not an amount of memory. Give a number with its unit, such as 500MB or 8GB.",
         text);
}

std::string format_bytes(double bytes) {
  if (bytes >= 1e9) {
    return fmt::format("{:.1f} GB", bytes / 1e9);
  }
  if (bytes >= 1e6) {
    return fmt::format("{:.0f} MB", bytes / 1e6);
  }
  return fmt::format("{:.0f} kB", bytes / 1e3);
}

}  // namespace cityties
