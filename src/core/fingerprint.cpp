#include "core/fingerprint.hpp"

#define XXH_STATIC_LINKING_ONLY
#define XXH_IMPLEMENTATION
#define XXH_NAMESPACE cityties_
#include <xxhash.h>

namespace cityties {

Fingerprint::Fingerprint() : state_(std::make_shared<XXH3_state_t>()) {
  XXH3_64bits_reset(state_.get());
}

void Fingerprint::add(std::span<const std::byte> bytes) {
  const std::uint64_t size = bytes.size();
  XXH3_64bits_update(state_.get(), &size, sizeof(size));
  XXH3_64bits_update(state_.get(), bytes.data(), bytes.size());
}

std::uint64_t Fingerprint::value() const {
  return XXH3_64bits_digest(state_.get());
}

}  // namespace cityties
