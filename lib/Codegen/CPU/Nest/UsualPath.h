//===- UsualPath.h - A short copy of a body, for usual data -----*- C++ -*-===//
//
// The body of a string kernel is mostly rare cases, marked by
// `llvm.intr.expect` on their branches. Where those join the usual case again,
// what was known in it is lost, and their loops take its registers. So the
// usual case gets a copy of its own, which gives up at the first surprise,
// before it has written anything:
//
//   if (the checks pass && each hint holds) { the rest, without rare cases }
//   else { the whole body, from its start }
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_LIB_CODEGEN_CPU_NEST_USUALPATH_H
#define TWEEZE_LIB_CODEGEN_CPU_NEST_USUALPATH_H

#include "Codegen/BodyEmitter.h"

namespace mlir::tweeze {

class UsualPath {
public:
  /// Returns one for the function that `b` is in, if it is much simpler than
  /// the whole body.
  static std::optional<UsualPath> create(ScalarBuilder &b,
                                         const KernelInfo &kernel);

  /// Emits the per-row part of `body` along the usual path, and then
  /// `finishUsual`, or else `buildWhole`. Both return values like `state`.
  Values build(const BodyEmitter &body, ValueRange state,
               function_ref<Values(BodyEmitter &)> finishUsual,
               function_ref<Values()> buildWhole);

  /// Returns `coordinate` in a way that LLVM cannot see through. The whole body
  /// should start from that, or else it would share values with the usual path
  /// and hold them in its registers.
  Value hide(Value coordinate);

private:
  UsualPath(ScalarBuilder &b, const KernelInfo &kernel, Value slot)
      : b(b), kernel(kernel), slot(slot) {}

  ScalarBuilder &b;
  const KernelInfo &kernel;
  /// A pointer to an i64 on the stack.
  Value slot;
};

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_CPU_NEST_USUALPATH_H
