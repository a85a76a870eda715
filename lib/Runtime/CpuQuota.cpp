//===- CpuQuota.cpp - The CPU time that a cgroup allows -------------------===//
//
// A container that may use two CPUs still sees all of the machine's. A thread
// for each would use up the quota at once, and then all would be stopped.
//
//===----------------------------------------------------------------------===//

#include "Runtime/CpuQuota.h"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <sstream>

static bool listsCpu(const std::string &controllers) {
  return ("," + controllers + ",").find(",cpu,") != std::string::npos;
}

/// Returns the quota of one group, of either version.
static size_t readGroup(const std::string &folder) {
  // No limit is spelled "max" in version 2, and -1 in version 1.
  int64_t quota = 0;
  int64_t period = 0;
  std::ifstream(folder + "/cpu.max") >> quota >> period;
  std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
  std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  return quota > 0 && period > 0 ? (quota - 1) / period + 1 : SIZE_MAX;
}

/// Returns the path of the process's group, in the one hierarchy of version 2
/// or else in that of version 1 which controls the CPU.
static std::string findGroup(const std::string &process, bool isVersion2) {
  std::ifstream file(process + "/cgroup");
  for (std::string number, controllers, path;
       std::getline(file, number, ':') &&
       std::getline(file, controllers, ':') && std::getline(file, path);)
    if (isVersion2 ? controllers.empty() : listsCpu(controllers))
      return path;
  return "/";
}

size_t mlir::tweeze::runtime::readCpuQuota(const std::string &process) {
  size_t quota = SIZE_MAX;
  std::ifstream mounts(process + "/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    std::istringstream fields(line);
    std::string skipped, root, mountPoint, type, options;
    fields >> skipped >> skipped >> skipped >> root >> mountPoint;
    while (skipped != "-" && fields >> skipped)
      continue;
    fields >> type >> skipped >> options;
    if (type != "cgroup2" && !(type == "cgroup" && listsCpu(options)))
      continue;

    // A container may see only the part of the hierarchy from `root` down.
    std::string path = findGroup(process, type == "cgroup2") + "/";
    std::string prefix = root + '/';
    if (root != "/")
      path = path.rfind(prefix, 0) == 0 ? path.substr(root.size()) : "/";
    // The limit of every group above holds too.
    for (size_t end = 0; end != std::string::npos;
         end = path.find('/', end + 1))
      quota = std::min(quota, readGroup(mountPoint + path.substr(0, end)));
  }
  return quota;
}
