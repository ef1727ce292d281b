#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace cityties::commands {

/// Shows on stderr how far a long task has come and how long is left. A terminal gets one line that
/// is rewritten, and a log gets a line now and then. Tasks of under two seconds show nothing.
class ProgressMeter {
 public:
  ProgressMeter();
  ProgressMeter(std::function<void(const std::string&)> write, bool on_terminal)
      : write_(std::move(write)), on_terminal_(on_terminal) {}
  ProgressMeter(const ProgressMeter&) = delete;
  ProgressMeter& operator=(const ProgressMeter&) = delete;
  ~ProgressMeter() { clear(); }

  void update(std::string_view task, double done);

  /// Makes way for other output.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  std::function<void(const std::string&)> write_;
  bool on_terminal_;
  bool line_is_shown_ = false;
  std::string task_;
  Clock::time_point started_;
  Clock::time_point next_report_;
  double done_at_start_ = 0;
  double done_ = 0;
};

}  // namespace cityties::commands
