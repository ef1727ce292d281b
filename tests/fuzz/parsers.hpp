#pragma once

// The parsers that we wrote, each as something to feed any bytes to. It may refuse them, and must
// otherwise give something sound; anything else throws std::logic_error or crashes.

#include <string>
#include <string_view>
#include <vector>

namespace cityties::test {

struct Parser {
  std::string_view name;
  void (*parse)(std::string_view bytes);
  /// Inputs that it accepts, to start from.
  std::vector<std::string> seeds;

  /// False if it refused.
  [[nodiscard]] bool accepts(std::string_view bytes) const;
};

const std::vector<Parser>& parsers();

}  // namespace cityties::test
