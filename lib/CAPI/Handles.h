//===- Handles.h - What the C API's handles point to ------------*- C++ -*-===//

#ifndef TWEEZE_LIB_CAPI_HANDLES_H
#define TWEEZE_LIB_CAPI_HANDLES_H

#include "tweeze-c/Tensor.h"
#include "tweeze/JIT/Executable.h"

struct TweezeTensor {
  mlir::tweeze::AnyTensor value;
};

struct TweezeTensorSpec {
  mlir::tweeze::TensorSpec value;
};

struct TweezeFunction {
  explicit TweezeFunction(const mlir::tweeze::Function &function)
      : value(function), name(function.getName()) {
    for (const auto &spec : function.getSignature().arguments)
      arguments.push_back({spec});
    for (const auto &spec : function.getSignature().results)
      results.push_back({spec});
  }

  mlir::tweeze::Function value;
  std::string name;
  std::vector<TweezeTensorSpec> arguments;
  std::vector<TweezeTensorSpec> results;
};

namespace mlir::tweeze {

/// Hands `error`, which must be a failure, over to a C caller.
TweezeError *wrapError(llvm::Error error);
TweezeError *wrapArgumentError(const llvm::Twine &message);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CAPI_HANDLES_H
