#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace cityties {

/// Something the caller can put right. The message names the value, the cause and the remedy.
/// It names options in backticks, as `time_unit` or `missing=unreachable`.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  /// The options that the message concerns, such as "time_unit".
  [[nodiscard]] std::vector<std::string> options() const;
};

/// The GPU failed, or disagreed with the CPU.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace cityties
