#pragma once

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <mutex>

namespace cityties {

/// Calls body(index, thread) for each index below `count`, handing indices out in order.
/// After a failure no more are handed out, and the failure of the lowest index is rethrown.
template <class Body>
void parallel_for(int threads, std::size_t count, const Body& body) {
  std::atomic<std::size_t> next = 0;
  std::mutex failure_mutex;
  std::exception_ptr failure;
  std::size_t failed_index = count;
  const auto work = [&](std::size_t thread) {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        body(index, thread);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(failure_mutex);
        if (index < failed_index) {
          failed_index = index;
          failure = std::current_exception();
        }
      }
    }
  };
  if (threads == 1 || count <= 1) {
    work(0);
  } else {
#pragma omp parallel num_threads(std::min<std::size_t>(threads, count))
    work(static_cast<std::size_t>(omp_get_thread_num()));
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

/// Calls body(begin, end, thread) for consecutive chunks that cover [0, count).
template <class Body>
void parallel_chunks(int threads, std::size_t count, std::size_t chunk, const Body& body) {
  parallel_for(threads, (count + chunk - 1) / chunk, [&](std::size_t index, std::size_t thread) {
    body(index * chunk, std::min(count, (index + 1) * chunk), thread);
  });
}

}  // namespace cityties
