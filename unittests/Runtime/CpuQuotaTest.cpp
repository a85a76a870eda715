//===- CpuQuotaTest.cpp - The CPU time that a cgroup allows ---------------===//

#include "Runtime/CpuQuota.h"

#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>
#include <unistd.h>

namespace {
/// A folder that stands for both /proc/self and /sys/fs/cgroup.
class CpuQuota : public testing::Test {
protected:
  ~CpuQuota() override { std::filesystem::remove_all(folder); }

  void write(const std::string &name, const std::string &text) {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << text << '\n';
  }
  void mount(const std::string &root, const std::string &type) {
    write("mountinfo", "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 20 0:26 " +
                           root + " " + (folder / "fs").string() +
                           " rw shared:4 master:1 - " + type);
  }
  size_t read() { return mlir::tweeze::runtime::readCpuQuota(folder); }

  std::filesystem::path folder =
      testing::TempDir() + "tweeze-quota-" + std::to_string(getpid());
};
} // namespace

TEST_F(CpuQuota, TheTightestGroupAboveCounts) {
  EXPECT_EQ(read(), SIZE_MAX);
  mount("/", "cgroup2 cgroup2 rw");
  write("cgroup", "0::/pods/a:b");
  write("fs/pods/a:b/cpu.max", "max 100000");
  EXPECT_EQ(read(), SIZE_MAX);
  write("fs/pods/a:b/cpu.max", "800000 100000");
  EXPECT_EQ(read(), 8U);
  write("fs/pods/cpu.max", "250000 100000");
  EXPECT_EQ(read(), 3U);
  write("fs/cpu.max", "5000 100000");
  EXPECT_EQ(read(), 1U);
}

TEST_F(CpuQuota, AContainerSeesPartOfVersion1) {
  mount("/docker/x", "cgroup cgroup rw,cpu,cpuacct");
  write("cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/x/job");
  write("fs/job/cpu.cfs_period_us", "100000");
  write("fs/job/cpu.cfs_quota_us", "-1");
  EXPECT_EQ(read(), SIZE_MAX);
  write("fs/job/cpu.cfs_quota_us", "200000");
  EXPECT_EQ(read(), 2U);
}
