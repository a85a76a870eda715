//===- KernelLaunch.h - A kernel's loops on a GPU ---------------*- C++ -*-===//

#ifndef TWEEZE_LIB_CODEGEN_GPU_KERNELLAUNCH_H
#define TWEEZE_LIB_CODEGEN_GPU_KERNELLAUNCH_H

#include "Codegen/KernelInfo.h"
#include "mlir/IR/SymbolTable.h"

namespace mlir::tweeze {

/// Builds, in front of the kernel's op, the launch that does its work.
void buildKernelLaunch(const KernelInfo &kernel, SymbolTable &symbols);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_GPU_KERNELLAUNCH_H
