// On a large problem HiGHS can go for minutes without looking at its clock or its callbacks, and a
// thread cannot be stopped from outside. So the search runs in a forked process, which is killed at
// the limit, and leaves its best result in memory that both processes share.

#include "locate/timed_search.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <functional>
#include <future>
#include <memory>
#include <stdexcept>
#include <system_error>
#include <thread>

#include "core/resources.hpp"

namespace cityties {
namespace {

/// An array that a forked process shares with its parent.
template <class Value>
std::shared_ptr<Value[]> shared_array(std::size_t count) {
  const std::size_t bytes = count * sizeof(Value);
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) {
    throw std::bad_alloc();
  }
  auto* values = static_cast<Value*>(memory);
  std::uninitialized_value_construct_n(values, count);
  return {values, [bytes](Value* mapped) { munmap(mapped, bytes); }};
}

/// The child may be killed while it writes, so it fills a spare slot and then makes that current.
class SharedResult {
 public:
  explicit SharedResult(std::size_t most_sites)
      : most_sites_(most_sites), sites_(shared_array<std::uint32_t>(2 * most_sites)) {}

  void write(const ExactCover& cover) {
    State& state = state_[0];
    const std::size_t spare = 1 - state.current;
    const std::size_t count = std::min(cover.sites.size(), most_sites_);
    std::copy_n(cover.sites.begin(), count, sites_of(spare));
    state.slots[spare] = {count, cover.bound};
    state.current = spare;
  }

  /// Returns the latest result. Call it only once the child has ended.
  [[nodiscard]] ExactCover read() const {
    const std::size_t current = state_[0].current;
    const Slot slot = state_[0].slots[current];
    return {{sites_of(current), sites_of(current) + slot.sites}, slot.bound};
  }

  void mark_finished() { state_[0].is_finished = true; }
  [[nodiscard]] bool is_finished() const { return state_[0].is_finished; }

 private:
  struct Slot {
    std::size_t sites = 0;
    double bound = HUGE_VAL;
  };
  struct State {
    std::array<Slot, 2> slots;
    std::atomic<std::size_t> current;
    std::atomic<bool> is_finished;
  };

  [[nodiscard]] std::uint32_t* sites_of(std::size_t slot) const {
    return sites_.get() + slot * most_sites_;
  }

  std::size_t most_sites_;
  std::shared_ptr<std::uint32_t[]> sites_;
  std::shared_ptr<State[]> state_ = shared_array<State>(1);
};

/// Runs a function in a forked copy of this process. The child is killed, if it still runs, when
/// this object is destroyed.
class ChildProcess {
 public:
  explicit ChildProcess(const std::function<void()>& work) {
    const pid_t parent = getpid();
    id_ = fork();
    if (id_ < 0) {
      throw std::system_error(errno, std::generic_category(),
                              "The search for better sites cannot start");
    }
    if (id_ == 0) {
      run_as_child(parent, work);
    }
  }
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  ~ChildProcess() {
    if (is_running()) {
      kill(id_, SIGKILL);
      while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
      }
    }
  }

  [[nodiscard]] bool is_running() {
    has_ended_ = has_ended_ || waitpid(id_, nullptr, WNOHANG) != 0;
    return !has_ended_;
  }

 private:
  /// The child runs none of the parent's signal or exit handlers, and does not outlive it.
  [[noreturn]] static void run_as_child(pid_t parent, const std::function<void()>& work) {
    sigset_t signals;
    sigfillset(&signals);
    sigdelset(&signals, SIGTSTP);  // Ctrl-Z pauses the child too
    pthread_sigmask(SIG_SETMASK, &signals, nullptr);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) {
      _exit(1);
    }
    // HiGHS keeps a pool of workers for each thread that has called it, and fork does not copy the
    // workers. Running on a new thread gives it a new pool.
    try {
      std::async(std::launch::async, work).get();
    } catch (...) {
      _exit(1);
    }
    _exit(0);
  }

  pid_t id_ = 0;
  bool has_ended_ = false;
};

}  // namespace

ExactCover search_within(const Context& context, Duration limit, const CoverSolver& solver,
                         const Visitors& visitors, std::span<const std::uint32_t> start) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point began = Clock::now();
  const auto share_used = [&] {
    return std::chrono::duration<double>(Clock::now() - began) / limit;
  };
  SharedResult result(start.size());
  {
    ChildProcess child([&] {
      solver.solve(visitors, start, [&](const ExactCover& best) { result.write(best); });
      result.mark_finished();
    });
    while (child.is_running() && share_used() < 1) {
      report_progress(context, "Searching for better sites", share_used());
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    if (!child.is_running() && !result.is_finished()) {
      throw std::runtime_error(
          "HiGHS failed, or ran out of memory. Without `exact`, the greedy choice is given.");
    }
  }
  return result.read();
}

}  // namespace cityties
