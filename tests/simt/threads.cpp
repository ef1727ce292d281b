// This file is never compiled with a sanitizer. It tells whichever one is linked about its
// switches and barriers, and its own bookkeeping stays out of their sight.

#include "simt/threads.hpp"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <span>
#include <utility>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the sanitizers' names.
extern "C" {
[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
[[gnu::weak]] void __tsan_acquire(void* clock);
[[gnu::weak]] void __tsan_release(void* clock);
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** saved, const void* stack,
                                                  std::size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* saved, const void** stack,
                                                   std::size_t* size);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace simt {
namespace {

namespace context = boost::context;

constexpr unsigned warp_lanes = 32;
constexpr unsigned max_threads = 1024;
constexpr std::size_t stack_bytes = std::size_t{128} << 10;

/// Blocks run in waves of this many, with no order among them, so races between blocks show.
constexpr unsigned wave_blocks = 3;

/// What ThreadSanitizer orders by: whoever acquires a clock follows all who have released it.
struct Clock {
  void release() {
    if (__tsan_release != nullptr) {
      __tsan_release(this);
    }
  }
  void acquire() {
    if (__tsan_acquire != nullptr) {
      __tsan_acquire(this);
    }
  }
  std::uint64_t unused = 0;
};

/// A place where execution can resume: a CUDA thread or the scheduler.
struct Strand {
  void* tsan_fiber = nullptr;
  const void* stack = nullptr;
  std::size_t stack_size = 0;
};

enum class Waiting : std::uint8_t { nothing, warp, block, next_launch };

struct Thread {
  Strand strand;
  /// While the thread runs this resumes the scheduler, and otherwise the thread.
  context::fiber other;
  Waiting waiting = Waiting::nothing;
  std::source_location place;
  /// A thread is at most one barrier ahead of another, so two of each clock and offer suffice.
  unsigned warp_turn = 0;
  unsigned block_turn = 0;
  std::array<std::uint64_t, 2> offers{};
};

struct Block {
  unsigned index = 0;
  void* shared = nullptr;
  std::array<Thread, max_threads> threads;
  std::array<Clock, 2> clocks;
  std::array<std::array<Clock, 2>, max_threads / warp_lanes> warp_clocks;
};

struct Machine {
  Strand scheduler;
  std::array<Block, wave_blocks> wave;
  Clock started;
  Clock finished;
  GridShape shape;
  const std::function<void()>* kernel = nullptr;
  Block* block = nullptr;
  Thread* thread = nullptr;
};

/// Never destroyed, as that would unwind the parked fibers behind the sanitizers' backs.
Machine& machine = *new Machine;  // NOLINT(bugprone-throwing-static-initialization)

void switch_to(const Strand& target, context::fiber& fiber) {
  constexpr unsigned without_ordering = 1;
  void* saved = nullptr;
  if (__sanitizer_start_switch_fiber != nullptr) {
    __sanitizer_start_switch_fiber(&saved, target.stack, target.stack_size);
  }
  if (__tsan_switch_to_fiber != nullptr) {
    __tsan_switch_to_fiber(target.tsan_fiber, without_ordering);
  }
  fiber = std::move(fiber).resume();
  if (__sanitizer_finish_switch_fiber != nullptr) {
    __sanitizer_finish_switch_fiber(saved, nullptr, nullptr);
  }
}

void wait_for(Waiting what, std::source_location place) {
  Thread& thread = *machine.thread;
  thread.waiting = what;
  thread.place = place;
  switch_to(machine.scheduler, thread.other);
}

context::fiber run_thread(context::fiber&& scheduler) {
  if (__sanitizer_finish_switch_fiber != nullptr) {
    __sanitizer_finish_switch_fiber(nullptr, &machine.scheduler.stack,
                                    &machine.scheduler.stack_size);
  }
  machine.thread->other = std::move(scheduler);
  while (true) {
    machine.started.acquire();
    (*machine.kernel)();
    machine.finished.release();
    wait_for(Waiting::next_launch, {});
  }
}

void create(Thread& thread, unsigned index) {
  context::protected_fixedsize_stack allocator(stack_bytes);
  const context::stack_context stack = allocator.allocate();
  char* top = static_cast<char*>(stack.sp);
  thread.strand.stack = top - stack.size;
  thread.strand.stack_size = stack.size;
  if (__tsan_create_fiber != nullptr) {
    thread.strand.tsan_fiber = __tsan_create_fiber(0);
  }
  const std::size_t stagger = std::size_t{index % 16} * 256;  // spreads the stacks over cache sets
  thread.other = context::fiber(std::allocator_arg,
                                context::preallocated(top - stagger, stack.size - stagger, stack),
                                allocator, run_thread);
}

/// Lets the threads go on if all of them wait for `what` at one place.
bool release_all(std::span<Thread> threads, Waiting what) {
  const std::source_location place = threads.front().place;
  const bool together = std::ranges::all_of(threads, [&](const Thread& thread) {
    return thread.waiting == what && thread.place.line() == place.line();
  });
  if (together) {
    for (Thread& thread : threads) {
      thread.waiting = Waiting::nothing;
    }
  }
  return together;
}

/// Odd blocks run their warps last to first, so that no kernel can rely on one order.
void run_block(Block& block) {
  machine.block = &block;
  const std::span threads = std::span(block.threads).first(machine.shape.threads);
  const std::size_t warps = threads.size() / warp_lanes;
  do {
    for (std::size_t turn = 0; turn < warps; ++turn) {
      const std::size_t warp = block.index % 2 == 0 ? turn : warps - 1 - turn;
      const std::span lanes = threads.subspan(warp * warp_lanes, warp_lanes);
      do {
        for (Thread& thread : lanes) {
          machine.thread = &thread;
          switch_to(thread.strand, thread.other);
        }
      } while (release_all(lanes, Waiting::warp));
    }
  } while (release_all(threads, Waiting::block));
  if (!release_all(threads, Waiting::next_launch)) {
    const std::source_location place = threads.front().place;
    static_cast<void>(
        std::fprintf(stderr, "thread 0 is at %s:%u\n", place.file_name(), place.line()));
    fail("divergent barrier");
  }
}

void prepare(Block& block, unsigned index) {
  block.index = index;
  block.shared = std::malloc(machine.shape.shared_bytes);
  std::memset(block.shared, 0xa5, machine.shape.shared_bytes);
  for (unsigned i = 0; i < machine.shape.threads; ++i) {
    Thread& thread = block.threads[i];
    if (!thread.other) {
      create(thread, i);
    }
    thread.warp_turn = 0;
    thread.block_turn = 0;
  }
}

/// Leaves `offered` for the warp, waits for it, and returns the turn that the offers are under.
unsigned make_offer(std::uint64_t offered, std::source_location place) {
  const unsigned turn = machine.thread->warp_turn++ % 2;
  machine.thread->offers[turn] = offered;
  wait_for(Waiting::warp, place);
  return turn;
}

std::uint64_t offer_of(unsigned lane, unsigned turn) {
  return machine.block->threads[thread_index() / warp_lanes * warp_lanes + lane].offers[turn];
}

}  // namespace

void run_grid(GridShape shape, const std::function<void()>& kernel) {
  if (shape.blocks == 0 || shape.threads == 0 || shape.threads > max_threads ||
      shape.threads % warp_lanes != 0) {
    fail("a grid needs at least one block, of 1 to 32 whole warps");
  }
  machine.shape = shape;
  machine.kernel = &kernel;
  if (__tsan_get_current_fiber != nullptr) {
    machine.scheduler.tsan_fiber = __tsan_get_current_fiber();
  }
  for (unsigned first = 0; first < shape.blocks; first += wave_blocks) {
    const std::span wave =
        std::span(machine.wave).first(std::min(wave_blocks, shape.blocks - first));
    for (unsigned i = 0; i < wave.size(); ++i) {
      prepare(wave[i], first + i);
    }
    machine.started.release();
    std::ranges::for_each(wave, run_block);
    machine.finished.acquire();
    for (const Block& block : wave) {
      std::free(block.shared);
    }
  }
}

unsigned thread_index() {
  return static_cast<unsigned>(machine.thread - machine.block->threads.data());
}

unsigned block_index() {
  return machine.block->index;
}

void* shared_memory() {
  return machine.block->shared;
}

void sync_block(std::source_location place) {
  Clock& clock = machine.block->clocks[machine.thread->block_turn++ % 2];
  clock.release();
  wait_for(Waiting::block, place);
  clock.acquire();
}

void sync_warp(std::source_location place) {
  Clock& clock =
      machine.block->warp_clocks[thread_index() / warp_lanes][machine.thread->warp_turn++ % 2];
  clock.release();
  wait_for(Waiting::warp, place);
  clock.acquire();
}

std::uint64_t value_of_lane(std::uint64_t offered, unsigned lane, std::source_location place) {
  return offer_of(lane, make_offer(offered, place));
}

unsigned ballot(bool vote, std::source_location place) {
  const unsigned turn = make_offer(vote ? 1 : 0, place);
  unsigned votes = 0;
  for (unsigned lane = 0; lane < warp_lanes; ++lane) {
    votes |= static_cast<unsigned>(offer_of(lane, turn)) << lane;
  }
  return votes;
}

void fail(const char* message) {
  static_cast<void>(std::fprintf(stderr, "simt: %s\n", message));
  std::_Exit(EXIT_FAILURE);
}

}  // namespace simt
