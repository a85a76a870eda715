//===- RowQueue.h - Per-row values that wait for their rows -----*- C++ -*-===//
//
// If it takes long to find out which row to read, as in looking a string up,
// the CPU cannot see far enough ahead to overlap the rows' cache misses, and
// the address is too costly to compute twice for a prefetch. So the per-row
// parts of several rows run first, prefetch, and leave their values on the
// stack.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_LIB_CODEGEN_CPU_NEST_ROWQUEUE_H
#define TWEEZE_LIB_CODEGEN_CPU_NEST_ROWQUEUE_H

#include "Codegen/BodyEmitter.h"

namespace mlir::tweeze {

class RowQueue {
public:
  /// How many rows it holds.
  static constexpr int64_t kCapacity = 64;

  /// Returns a queue in the function that `b` is in, if the kernel needs one.
  static std::optional<RowQueue> create(ScalarBuilder &b,
                                        const KernelInfo &kernel);

  /// Keeps what the per-element part needs of the row that `body` has emitted.
  void save(ScalarBuilder &b, const BodyEmitter &body, Value slot) const;
  /// Stands in for emitting that row again.
  void restore(ScalarBuilder &b, BodyEmitter &body, Value slot) const;

private:
  Values originals;
  Values buffers;
};

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_CPU_NEST_ROWQUEUE_H
