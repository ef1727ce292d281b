// libFuzzer's entry points, for scripts/fuzz. FUZZED_PARSER names the parser.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "fuzz/parsers.hpp"

namespace {

const cityties::test::Parser& chosen() {
  static const auto parser = std::ranges::find(
      cityties::test::parsers(), std::getenv("FUZZED_PARSER"), &cityties::test::Parser::name);
  return *parser;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.

/// Writes the seeds into the corpus, which is the first argument.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** arguments) {
  for (int index = 0; const std::string& seed : chosen().seeds) {
    std::ofstream(std::filesystem::path((*arguments)[1]) / std::to_string(index++)) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static_cast<void>(chosen().accepts({reinterpret_cast<const char*>(data), size}));
  return 0;
}

// NOLINTEND(readability-identifier-naming)
