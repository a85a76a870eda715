//===- Workers.h - The process's worker threads -----------------*- C++ -*-===//

#ifndef TWEEZE_LIB_RUNTIME_WORKERS_H
#define TWEEZE_LIB_RUNTIME_WORKERS_H

#include <cstddef>
#include <functional>

namespace mlir::tweeze::runtime {

/// Returns how many workers the calling thread may use, and starts any that are
/// missing.
size_t startWorkers();

/// Has `count` of the started workers call `help`, each with its own number,
/// from 1 up. A worker may get to it at any later time, or never.
void askWorkers(size_t count, const std::function<void(size_t)> &help);

} // namespace mlir::tweeze::runtime

#endif // TWEEZE_LIB_RUNTIME_WORKERS_H
