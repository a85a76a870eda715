//===- Threads.h - Threads that keep out of the host's way ------*- C++ -*-===//

#ifndef TWEEZE_LIB_RUNTIME_THREADS_H
#define TWEEZE_LIB_RUNTIME_THREADS_H

#include <functional>

namespace mlir::tweeze::runtime {

/// Runs `body` on a detached thread, which takes none of the process's signals
/// and computes in the default floating-point mode. Returns false if there can
/// be no other thread, where std::thread would end the process.
bool startThread(const char *name, std::function<void()> body);

} // namespace mlir::tweeze::runtime

#endif // TWEEZE_LIB_RUNTIME_THREADS_H
