//===- LoopNest.h - A kernel's loops on a CPU -------------------*- C++ -*-===//

#ifndef TWEEZE_LIB_CODEGEN_CPU_LOOPNEST_H
#define TWEEZE_LIB_CODEGEN_CPU_LOOPNEST_H

#include "Codegen/KernelInfo.h"
#include "mlir/IR/SymbolTable.h"

namespace mlir::tweeze {

/// Rows are handled a cache line at a time. LLVM splits such a vector into as
/// many registers as the target needs.
constexpr int64_t kCacheLineSize = 64;

/// What the schedule knows of its target.
struct Cpu {
  int64_t coreCacheSize;
  int64_t sharedCacheSize;
  /// Whether it has gather instructions that beat scalar loads.
  bool hasGathers;
};

/// Builds the loops that do what `kernel` does, in front of it.
void buildLoopNest(const KernelInfo &kernel, const Cpu &cpu,
                   SymbolTable &symbols);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_CPU_LOOPNEST_H
