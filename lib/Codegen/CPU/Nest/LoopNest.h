//===- LoopNest.h - A kernel's loops on a CPU -------------------*- C++ -*-===//

#ifndef TWEEZE_LIB_CODEGEN_CPU_NEST_LOOPNEST_H
#define TWEEZE_LIB_CODEGEN_CPU_NEST_LOOPNEST_H

#include "Codegen/CPU/Cpu.h"
#include "Codegen/CPU/Nest/Fills.h"
#include "Codegen/KernelInfo.h"
#include "mlir/IR/SymbolTable.h"

namespace mlir::tweeze {

/// Builds the loops that do what `kernel` does, and its `fills`, in front of
/// it.
void buildLoopNest(const KernelInfo &kernel, const Fills &fills, const Cpu &cpu,
                   SymbolTable &symbols);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_CPU_NEST_LOOPNEST_H
