//===- RuntimeCalls.h - Calls to the CUDA runtime ---------------*- C++ -*-===//

#ifndef TWEEZE_LIB_CODEGEN_GPU_RUNTIMECALLS_H
#define TWEEZE_LIB_CODEGEN_GPU_RUNTIMECALLS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/SymbolTable.h"

namespace mlir::tweeze {

/// Calls a function of Runtime/Cuda/Runtime.h, and declares it among `symbols`
/// on first use. `result` is null for void.
inline LLVM::CallOp callRuntime(ImplicitLocOpBuilder &b, SymbolTable &symbols,
                                StringRef name, ValueRange arguments,
                                Type result = {}) {
  auto callee = symbols.lookup<LLVM::LLVMFuncOp>(name);
  if (!callee) {
    OpBuilder detached(b.getContext());
    callee = LLVM::LLVMFuncOp::create(
        detached, symbols.getOp()->getLoc(), name,
        LLVM::LLVMFunctionType::get(
            result ? result : LLVM::LLVMVoidType::get(b.getContext()),
            llvm::to_vector(arguments.getTypes())));
    symbols.insert(callee);
  }
  return LLVM::CallOp::create(b, callee, arguments);
}

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_GPU_RUNTIMECALLS_H
