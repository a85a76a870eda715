//===- RowCopy.h - Rows that are plain copies -------------------*- C++ -*-===//
//
// A `memref.copy` becomes `memcpy`, and so the processor's own block move. That
// can write whole lines without reading them first and still leave them in the
// cache. It is slow to start, so only long rows gain.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_LIB_CODEGEN_CPU_ROWCOPY_H
#define TWEEZE_LIB_CODEGEN_CPU_ROWCOPY_H

#include "Codegen/BodyEmitter.h"
#include "Codegen/CPU/Cpu.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::tweeze {

class RowCopy {
public:
  /// Returns one if each row of the kernel's only result is a row of a table,
  /// perhaps under a condition.
  static std::optional<RowCopy> match(const KernelInfo &kernel);

  /// Returns whether rows of `size` elements are long enough to gain.
  Value pays(ScalarBuilder &b, const Cpu &cpu, Value size) const;

  /// Writes the columns from `begin` to `end` of the row that `body` is at.
  void build(ScalarBuilder &b, BodyEmitter body, Value begin, Value end) const;

private:
  RowCopy(const KernelInfo &kernel, memref::LoadOp load, Value condition)
      : kernel(kernel), load(load), condition(condition) {}

  const KernelInfo &kernel;
  mutable memref::LoadOp load;
  /// Null if every row is a copy.
  Value condition;
};

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_CPU_ROWCOPY_H
