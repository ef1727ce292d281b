#include "commands/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>

namespace cityties::commands {
namespace {

using namespace std::chrono_literals;

std::string format_wait(double seconds) {
  if (seconds < 100) {
    return fmt::format("{:.0f} s", std::ceil(seconds));
  }
  if (seconds < 6000) {
    return fmt::format("{:.0f} min", seconds / 60);
  }
  return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

ProgressMeter::ProgressMeter()
    : ProgressMeter(
          [](const std::string& text) { static_cast<void>(std::fputs(text.c_str(), stderr)); },
          isatty(STDERR_FILENO) != 0) {}

void ProgressMeter::update(std::string_view task, double done) {
  const Clock::time_point now = Clock::now();
  if (task != task_ || done < done_) {
    clear();
    task_ = task;
    started_ = now;
    next_report_ = now + 2s;
    done_at_start_ = done;
  }
  done_ = done;
  if (now < next_report_ || done <= done_at_start_ || done >= 1) {
    return;
  }
  const double elapsed = std::chrono::duration<double>(now - started_).count();
  const std::string line = fmt::format("{}: {:.0f}%, about {} left", task, std::floor(100 * done),
                                       format_wait(elapsed * (1 - done) / (done - done_at_start_)));
  clear();
  write_(on_terminal_ ? line : line + '\n');
  line_is_shown_ = on_terminal_;
  next_report_ = now + (on_terminal_ ? 250ms : 30s);
}

void ProgressMeter::clear() {
  if (line_is_shown_) {
    write_("\r\033[K");
    line_is_shown_ = false;
  }
}

}  // namespace cityties::commands
