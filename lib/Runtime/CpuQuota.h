//===- CpuQuota.h - The CPU time that a cgroup allows -----------*- C++ -*-===//

#ifndef TWEEZE_LIB_RUNTIME_CPUQUOTA_H
#define TWEEZE_LIB_RUNTIME_CPUQUOTA_H

#include <cstddef>
#include <string>

namespace mlir::tweeze::runtime {

/// Returns how many CPUs' worth of time the process may use, rounded up, or
/// SIZE_MAX if there is no limit. `process` is its folder in procfs.
size_t readCpuQuota(const std::string &process = "/proc/self");

} // namespace mlir::tweeze::runtime

#endif // TWEEZE_LIB_RUNTIME_CPUQUOTA_H
