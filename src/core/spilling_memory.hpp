#pragma once

#include <atomic>
#include <cstddef>
#include <memory_resource>
#include <mutex>
#include <span>
#include <vector>

namespace cityties {

/// Allocates from the heap up to a limit, and past it from a mapped temporary file. The file has no
/// name, so nothing is left behind however the process ends.
class SpillingMemory final : public std::pmr::memory_resource {
 public:
  explicit SpillingMemory(std::size_t heap_limit) : heap_limit_(heap_limit) {}
  SpillingMemory(const SpillingMemory&) = delete;
  SpillingMemory& operator=(const SpillingMemory&) = delete;
  ~SpillingMemory() override;

  [[nodiscard]] std::size_t heap_bytes() const { return heap_bytes_; }
  [[nodiscard]] std::size_t file_bytes() const { return file_bytes_; }

  /// Records that this many bytes were used. Every so often it drops the file's pages from memory,
  /// and they are read back when next needed.
  void touched(std::size_t bytes);

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override;
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }

  void extend_file(std::size_t bytes);

  std::size_t heap_limit_;
  std::atomic<std::size_t> heap_bytes_ = 0;
  std::atomic<std::size_t> file_bytes_ = 0;
  std::atomic<std::size_t> touched_bytes_ = 0;
  std::mutex mutex_;
  int file_ = -1;
  std::vector<std::span<std::byte>> mappings_;
  std::span<std::byte> unused_;
};

}  // namespace cityties
