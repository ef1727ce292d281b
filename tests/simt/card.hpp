#pragma once

#include <cstddef>

namespace simt {

/// The card that the emulator pretends to be. A test may change it.
struct Card {
  std::size_t memory_bytes = std::size_t{1} << 30;
  int shared_bytes_per_block = 227 << 10;
  int multiprocessors = 4;
  /// Flips a bit in what is copied back, as a faulty card or compiler might.
  bool corrupts_results = false;
};

Card& card();

}  // namespace simt
