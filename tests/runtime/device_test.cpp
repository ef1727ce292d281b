#include "runtime/device.hpp"

#include <gtest/gtest.h>

#include <string>

#include "cityties/error.hpp"

namespace cityties::test {
namespace {

/// Names the checks that run when the user asks for one device and a job runs on `chosen`.
std::string checks_run(Device asked, Device chosen, bool verify) {
  const DeviceChoice choice({.device = asked, .verify = verify}, chosen);
  std::string names;
  const auto record = [&names](const char* name) {
    return [&names, name] {
      names += name;
      return true;
    };
  };
  choice.check_sample(record("sample "));
  choice.check_all(record("all "));
  choice.check_all_on_either_device(record("either "));
  return names;
}

TEST(DeviceChoice, SamplesOnlyAGpuThatTheUserDidNotAskFor) {
  EXPECT_EQ(checks_run(Device::automatic, Device::gpu, false), "sample ");
  EXPECT_EQ(checks_run(Device::automatic, Device::cpu, false), "");
  EXPECT_EQ(checks_run(Device::gpu, Device::gpu, false), "");
}

TEST(DeviceChoice, ChecksEverythingUnderVerify) {
  EXPECT_EQ(checks_run(Device::automatic, Device::gpu, true), "sample all either ");
  EXPECT_EQ(checks_run(Device::gpu, Device::gpu, true), "all either ");
  EXPECT_EQ(checks_run(Device::cpu, Device::cpu, true), "either ");
}

TEST(DeviceChoice, RefusesADisagreement) {
  const DeviceChoice choice({.verify = true}, Device::gpu);
  const auto disagrees = [] { return false; };
  EXPECT_THROW(choice.check_sample(disagrees), DeviceError);
  EXPECT_THROW(choice.check_all(disagrees), DeviceError);
  EXPECT_THROW(choice.check_all_on_either_device(disagrees), DeviceError);
}

TEST(DeviceChoice, KeepsToTheCpuWhenAskedOrWhenTheJobIsSmall) {
  EXPECT_FALSE(choose_device({.device = Device::cpu}, {.one_core_seconds = 1e9}).is_gpu());
  EXPECT_FALSE(choose_device({}, {.one_core_seconds = 1e-3}).is_gpu());
}

TEST(DeviceChoice, LeavesAJobThatDoesNotFitOnTheGpuToTheCpu) {
  const JobEstimate fits{.one_core_seconds = 1e9};
  const JobEstimate too_large{.one_core_seconds = 1e9, .gpu_bytes = 1e18};
  EXPECT_EQ(choose_device({}, fits).is_gpu(), why_no_gpu().empty());
  EXPECT_FALSE(choose_device({}, too_large).is_gpu());
}

}  // namespace
}  // namespace cityties::test
