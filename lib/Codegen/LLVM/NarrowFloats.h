//===- NarrowFloats.h - Keeping the bits of narrow floats -------*- C++ -*-===//

#ifndef TWEEZE_LIB_CODEGEN_LLVM_NARROWFLOATS_H
#define TWEEZE_LIB_CODEGEN_LLVM_NARROWFLOATS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::tweeze {

/// Stores an integer that stands for a narrow float as it is. LLVM would move
/// the bitcast up instead, and then pass the float through a rounding
/// conversion.
inline void storeWithoutBitcast(LLVM::StoreOp store) {
  if (auto bitcast = store.getValue().getDefiningOp<LLVM::BitcastOp>())
    if (isa<FloatType>(getElementTypeOrSelf(bitcast.getType())))
      store.getValueMutable().assign(bitcast.getArg());
}

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_LLVM_NARROWFLOATS_H
