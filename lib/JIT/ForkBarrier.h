//===- ForkBarrier.h - Keeping forks out of the compiler --------*- C++ -*-===//

#ifndef TWEEZE_LIB_JIT_FORKBARRIER_H
#define TWEEZE_LIB_JIT_FORKBARRIER_H

namespace mlir::tweeze {

/// While one lives, `fork` waits. The child would otherwise inherit LLVM's
/// locks, and the guards of its statics, in the hands of a thread that it does
/// not have.
class ForkBarrier {
public:
  ForkBarrier();
  ~ForkBarrier();
  ForkBarrier(const ForkBarrier &) = delete;
  ForkBarrier &operator=(const ForkBarrier &) = delete;
};

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_JIT_FORKBARRIER_H
