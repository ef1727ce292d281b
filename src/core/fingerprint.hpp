#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

struct XXH3_state_s;  // NOLINT(readability-identifier-naming): xxHash's name

namespace cityties {

/// A 64-bit hash of all that has been added, by XXH3. It guards against accidents, not forgery.
class Fingerprint {
 public:
  Fingerprint();

  /// The length counts too, so moving bytes from one addition to the next changes the result.
  void add(std::span<const std::byte> bytes);

  /// Adds several arrays. Each must be contiguous, and its elements must have no padding.
  template <class... Values>
  void add_all(const Values&... values) {
    (add(std::as_bytes(std::span(values))), ...);
  }

  [[nodiscard]] std::uint64_t value() const;

 private:
  std::shared_ptr<XXH3_state_s> state_;
};

}  // namespace cityties
