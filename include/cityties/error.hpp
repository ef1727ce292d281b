#pragma once

#include <stdexcept>

namespace cityties {

/// Something the caller can put right. The message names the value, the cause and the remedy.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The GPU failed, or disagreed with the CPU.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace cityties
