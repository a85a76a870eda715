//===- Handles.h - What the C API's handles point to ------------*- C++ -*-===//

#ifndef TWEEZE_LIB_CAPI_HANDLES_H
#define TWEEZE_LIB_CAPI_HANDLES_H

#include "tweeze-c/Tensor.h"
#include "tweeze/JIT/Tensor.h"

struct TweezeTensor {
  mlir::tweeze::AnyTensor value;
};

namespace mlir::tweeze {

/// Hands `error`, which must be a failure, over to a C caller.
TweezeError *wrapError(llvm::Error error);
TweezeError *wrapArgumentError(const llvm::Twine &message);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CAPI_HANDLES_H
