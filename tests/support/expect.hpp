#pragma once

#include <gtest/gtest.h>

#include <span>
#include <string_view>

#include "cityties/error.hpp"
#include "cityties/ties.hpp"
#include "support/cities.hpp"

namespace cityties::test {

/// A test that runs on the CPU and on the GPU. It is skipped where there is no GPU, unless
/// CITYTIES_REQUIRE_GPU is set.
class OnEachDevice : public testing::TestWithParam<Device> {
 protected:
  void SetUp() override;

  Context context{.device = GetParam()};
};

#define CITYTIES_ON_EACH_DEVICE(Suite)                    \
  class Suite : public OnEachDevice {};                   \
  INSTANTIATE_TEST_SUITE_P(                               \
      , Suite, testing::Values(Device::cpu, Device::gpu), \
      [](const auto& info) { return info.param == Device::gpu ? "gpu" : "cpu"; })

/// Each value is within a relative `tolerance`, or both are NaN.
testing::AssertionResult are_close(std::span<const double> actual, std::span<const double> expected,
                                   double tolerance);

void expect_matches_reference(const Ties& ties, const City& city, const TieOptions& options);

/// Each time is what rounding up gives from within `slack_seconds` of the exact one.
void expect_rounded_from(const reference::Matrix& minutes, const reference::Matrix& exact_seconds,
                         double slack_seconds);

/// Bit for bit.
void expect_identical(const Ties& first, const Ties& second);

template <class Action>
testing::AssertionResult is_refused(const Action& action, std::string_view words) {
  try {
    static_cast<void>(action());
  } catch (const InputError& error) {
    if (std::string_view(error.what()).find(words) != std::string_view::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "the refusal was: " << error.what();
  }
  return testing::AssertionFailure() << "nothing was refused";
}

}  // namespace cityties::test
