//===- Attributes.h - Attributes meant for other compilers ------*- C++ -*-===//

#ifndef TWEEZE_LIB_TRANSFORMS_ATTRIBUTES_H
#define TWEEZE_LIB_TRANSFORMS_ATTRIBUTES_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::tweeze {

/// Drops the attributes of `module`, of its functions, and of their arguments,
/// results and calls, other than Tweeze's own. Upstream's lowerings would act
/// on many: `llvm.bareptr`, `llvm.byval`, `CConv`, `llvm.data_layout`. None
/// changes what a function computes, and Tweeze decides how it is called.
///
/// A function without a body keeps its own, since its convention is not
/// Tweeze's. Fails on a data layout that does change what is computed.
LogicalResult dropForeignAttributes(ModuleOp module);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_TRANSFORMS_ATTRIBUTES_H
