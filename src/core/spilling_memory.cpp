#include "core/spilling_memory.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>
#include <utility>

namespace cityties {
namespace {

constexpr std::size_t extension_bytes = std::size_t{32} << 20;

std::size_t rounded_up(std::size_t bytes, std::size_t step) {
  return (bytes + step - 1) / step * step;
}

void require(int error) {
  if (error != 0) {
    throw std::system_error(error, std::generic_category(),
                            "The times pass `memory`, and cannot be kept in TMPDIR or /var/tmp");
  }
}

}  // namespace

SpillingMemory::~SpillingMemory() {
  for (const std::span mapping : mappings_) {
    munmap(mapping.data(), mapping.size());
  }
  if (file_ >= 0) {
    close(file_);
  }
}

void SpillingMemory::touched(std::size_t bytes) {
  if (file_bytes_ > 0 && touched_bytes_.fetch_add(bytes) + bytes > heap_limit_ / 2) {
    touched_bytes_ = 0;
    const std::scoped_lock lock(mutex_);
    for (const std::span mapping : mappings_) {
      madvise(mapping.data(), mapping.size(), MADV_DONTNEED);
    }
  }
}

void* SpillingMemory::do_allocate(std::size_t bytes, std::size_t alignment) {
  if (heap_bytes_ + bytes <= heap_limit_) {
    heap_bytes_ += bytes;
    return std::pmr::new_delete_resource()->allocate(bytes, alignment);
  }
  const std::scoped_lock lock(mutex_);
  bytes = rounded_up(bytes, alignof(std::max_align_t));
  if (bytes > unused_.size()) {
    extend_file(rounded_up(std::max(bytes, file_bytes_ / 8), extension_bytes));
  }
  return std::exchange(unused_, unused_.subspan(bytes)).data();
}

/// Freed space in the file is not used again. The rows stored there double as they grow, so that
/// wastes at most half.
void SpillingMemory::do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) {
  if (file_bytes_ > 0) {
    const std::scoped_lock lock(mutex_);
    if (std::ranges::any_of(mappings_, [&](std::span<std::byte> mapping) {
          return memory >= mapping.data() && memory < mapping.data() + mapping.size();
        })) {
      return;
    }
  }
  heap_bytes_ -= bytes;
  std::pmr::new_delete_resource()->deallocate(memory, bytes, alignment);
}

/// Claims the disk space at once, since a full disk would otherwise end the process at a later
/// write.
void SpillingMemory::extend_file(std::size_t bytes) {
  if (file_ < 0) {
    // The fallback avoids /tmp, which is often held in memory itself.
    const char* folder = std::getenv("TMPDIR");
    std::string name = std::string(folder != nullptr ? folder : "/var/tmp") + "/cityties-XXXXXX";
    file_ = mkostemp(name.data(), O_CLOEXEC);
    require(file_ < 0 ? errno : 0);
    unlink(name.c_str());
  }
  const auto offset = static_cast<off_t>(file_bytes_);
  require(posix_fallocate(file_, offset, static_cast<off_t>(bytes)));
  void* mapping = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file_, offset);
  require(mapping == MAP_FAILED ? errno : 0);
  unused_ = mappings_.emplace_back(static_cast<std::byte*>(mapping), bytes);
  file_bytes_ += bytes;
}

}  // namespace cityties
