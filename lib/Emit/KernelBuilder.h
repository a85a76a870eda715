//===- KernelBuilder.h - Kernels that suit their target ---------*- C++ -*-===//

#ifndef TWEEZE_LIB_EMIT_KERNELBUILDER_H
#define TWEEZE_LIB_EMIT_KERNELBUILDER_H

#include "Emit/Strings.h"

namespace mlir::tweeze {

/// A TensorBuilder that knows what the passes after it can make use of.
class KernelBuilder : public TensorBuilder {
public:
  KernelBuilder(Location loc, OpBuilder &builder, bool useVectors)
      : TensorBuilder(loc, builder), useVectors(useVectors) {}

  /// Returns whether kernels may use the vector dialect, and LLVM's hints.
  bool canUseVectors() const { return useVectors; }

  /// Returns `condition`, with a hint of what it is for nearly all data. A CPU
  /// then gets a short path for such data.
  Value usually(Value condition) { return hint(condition, true); }
  Value rarely(Value condition) { return hint(condition, false); }

  /// Is `ifElse`, but keeps every bit of its results. To choose between narrow
  /// floats, a CPU may widen and round them again, which loses subnormals and
  /// the payloads of NaNs.
  Values chooseExactly(Value condition, function_ref<Values()> buildThen,
                       function_ref<Values()> buildElse);

private:
  Value hint(Value condition, bool expected);

  bool useVectors;
};

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_EMIT_KERNELBUILDER_H
