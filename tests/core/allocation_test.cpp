#include "core/allocation.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <string>

namespace cityties::test {
namespace {

namespace fs = std::filesystem;

class Allocations : public testing::Test {
 protected:
  ~Allocations() override {
    std::error_code ignored;
    fs::remove_all(root, ignored);
  }

  void write(const fs::path& name, const std::string& text) const {
    fs::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << '\n';
  }

  fs::path root = fs::temp_directory_path() / ("cityties-allocation-" + std::to_string(getpid()));
};

TEST_F(Allocations, TakeTheTightestOfNestedGroups) {
  const Allocation machine = find_allocation(root);
  write("proc/self/cgroup", "0::/job/step");
  write("sys/fs/cgroup/job/step/memory.max", "max");
  write("sys/fs/cgroup/job/step/cpu.max", "max 100000");
  EXPECT_EQ(find_allocation(root).cores, machine.cores);
  EXPECT_EQ(find_allocation(root).memory_bytes, machine.memory_bytes);

  write("sys/fs/cgroup/memory.max", "90000000");
  write("sys/fs/cgroup/job/memory.max", "70000000");
  write("sys/fs/cgroup/job/cpu.max", "50000 100000");
  EXPECT_EQ(find_allocation(root).cores, 1);
  EXPECT_EQ(find_allocation(root).memory_bytes, 70'000'000);
}

TEST_F(Allocations, ReadTheFirstVersionOfControlGroups) {
  write("proc/self/cgroup", "5:memory:/docker/a\n3:cpu,cpuacct:/docker/a");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "60000000");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");
  EXPECT_EQ(find_allocation(root).cores, 1);
  EXPECT_EQ(find_allocation(root).memory_bytes, 60'000'000);
}

TEST_F(Allocations, FollowSlurmsGrant) {
  setenv("SLURM_CPUS_ON_NODE", "1", 1);
  setenv("SLURM_MEM_PER_CPU", "50", 1);
  const Allocation granted = find_allocation(root);
  unsetenv("SLURM_CPUS_ON_NODE");
  unsetenv("SLURM_MEM_PER_CPU");
  EXPECT_EQ(granted.cores, 1);
  EXPECT_EQ(granted.memory_bytes, 50 << 20);
}

}  // namespace
}  // namespace cityties::test
