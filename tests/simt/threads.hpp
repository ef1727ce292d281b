#pragma once

// Runs a grid on the CPU with one fiber per CUDA thread. Only one fiber runs at a time, but
// ThreadSanitizer is told of no order among them beyond what barriers give.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <source_location>

namespace simt {

struct GridShape {
  unsigned blocks = 0;
  unsigned threads = 0;
  std::size_t shared_bytes = 0;
};

void run_grid(GridShape shape, const std::function<void()>& kernel);

// For the running thread:
unsigned thread_index();
unsigned block_index();
/// Exactly as large as the launch asked, and never zeroed.
void* shared_memory();

/// The program aborts unless all threads of the block, or of the warp, come to the same `place`.
void sync_block(std::source_location place);
void sync_warp(std::source_location place);

/// Every lane offers a value and sees those of all 32. As on a GPU, this orders no memory.
std::uint64_t value_of_lane(std::uint64_t offered, unsigned lane, std::source_location place);
unsigned ballot(bool vote, std::source_location place);

[[noreturn]] void fail(const char* message);

}  // namespace simt
