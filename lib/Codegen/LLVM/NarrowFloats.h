//===- NarrowFloats.h - Floats that a CPU may lack --------------*- C++ -*-===//

#ifndef TWEEZE_LIB_CODEGEN_LLVM_NARROWFLOATS_H
#define TWEEZE_LIB_CODEGEN_LLVM_NARROWFLOATS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::tweeze {

/// Stores an integer that stands for a narrow float as it is. LLVM would move
/// the bitcast up instead, and then pass the float through a rounding
/// conversion.
void storeWithoutBitcast(LLVM::StoreOp store);

/// Defines the functions that LLVM calls to round to bf16, if `module` may need
/// them. libgcc has them only from version 13.
LogicalResult defineBFloatRounding(ModuleOp module);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_LLVM_NARROWFLOATS_H
