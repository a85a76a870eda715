//===- RowCopy.h - Rows that are plain copies -------------------*- C++ -*-===//
//
// A `memref.copy` becomes `memcpy`, and so the processor's own block move. That
// can write whole lines without reading them first and still leave them in the
// cache. It is slow to start, so shorter rows move a register at a time:
//
//   [ first ]                    [ last ]
//        [aligned][aligned][aligned]
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_LIB_CODEGEN_CPU_VECTOR_ROWCOPY_H
#define TWEEZE_LIB_CODEGEN_CPU_VECTOR_ROWCOPY_H

#include "Codegen/BodyEmitter.h"
#include "Codegen/CPU/Cpu.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::tweeze {

class RowCopy {
public:
  /// Returns one if each row of the kernel's only result is a row of a table,
  /// perhaps under a condition.
  static std::optional<RowCopy> match(const KernelInfo &kernel, const Cpu &cpu);

  /// Return whether rows of `size` elements are long enough for each way.
  Value suitsBlocks(ScalarBuilder &b, Value size) const;
  Value suitsRegisters(ScalarBuilder &b, Value size) const;

  /// Writes the columns from `begin` to `end` of the row that `body` is at.
  void moveBlock(ScalarBuilder &b, BodyEmitter body, Value begin,
                 Value end) const;
  /// Writes that whole row if it is a copy and passes its checks, and returns
  /// whether it did.
  Value tryRegisters(ScalarBuilder &b, const BodyEmitter &body,
                     Value size) const;

private:
  RowCopy(const KernelInfo &kernel, const Cpu &cpu, memref::LoadOp load,
          Value condition)
      : kernel(kernel), cpu(cpu), load(load), condition(condition) {}

  int64_t getLanes() const;
  /// Returns views of the source and the target.
  std::pair<Value, Value> getRows(ScalarBuilder &b, BodyEmitter body,
                                  Value begin, Value end) const;

  const KernelInfo &kernel;
  const Cpu &cpu;
  mutable memref::LoadOp load;
  /// Null if every row is a copy.
  Value condition;
};

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_CPU_VECTOR_ROWCOPY_H
