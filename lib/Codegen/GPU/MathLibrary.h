//===- MathLibrary.h - Kernels' calls to libdevice --------------*- C++ -*-===//

#ifndef TWEEZE_LIB_CODEGEN_GPU_MATHLIBRARY_H
#define TWEEZE_LIB_CODEGEN_GPU_MATHLIBRARY_H

#include "llvm/Support/Error.h"

namespace llvm {
class Module;
} // namespace llvm

namespace mlir::tweeze {

/// Replaces the calls whose result IEEE 754 fixes (floor, sqrt and the like) by
/// LLVM's intrinsics, which need no library.
void useMathIntrinsics(llvm::Module &kernels);

/// Links in the CUDA toolkit's libdevice, if `kernels` call it.
llvm::Error linkLibdevice(llvm::Module &kernels);

/// Points the calls at the host's C library instead.
void useHostMathLibrary(llvm::Module &kernels);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_GPU_MATHLIBRARY_H
