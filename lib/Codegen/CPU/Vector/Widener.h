//===- Widener.h - A row of a kernel in each lane ---------------*- C++ -*-===//

#ifndef TWEEZE_LIB_CODEGEN_CPU_VECTOR_WIDENER_H
#define TWEEZE_LIB_CODEGEN_CPU_VECTOR_WIDENER_H

#include "Codegen/BodyEmitter.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::tweeze {

/// Emits ops of a kernel's body for several rows along a loop at once. Offsets
/// into tables get 32 bits, where LLVM's vectorizer would keep 64, and then
/// gain nothing.
class Widener {
public:
  static constexpr int64_t kLanes = 16;
  /// A larger body takes longer to compile than that saves.
  static constexpr int64_t kMaxBodySize = 128;

  /// Returns whether `op` can be widened, if what it holds can.
  static bool canWiden(Operation *op, const KernelInfo &kernel, unsigned loop);
  /// Returns whether the lanes of `load` lie anywhere, and need a gather.
  static bool isScattered(memref::LoadOp load, const KernelInfo &kernel,
                          unsigned loop);
  /// Returns whether one gather instruction would read all lanes of `load`. Two
  /// take longer than scalar loads, as much of their cost is fixed.
  static bool fitsOneGather(memref::LoadOp load);
  /// Returns whether the tables and bounds suit 32 bits, at run time. Nothing
  /// that is widened may run otherwise.
  static Value fitsNarrowLanes(ScalarBuilder &b, const KernelInfo &kernel,
                               const BodyEmitter &body, unsigned loop);

  /// The first lane is at `first`. `body` has emitted the invariants. Unless
  /// the target `hasGathers`, scattered lanes are loaded one by one.
  Widener(ScalarBuilder &b, const KernelInfo &kernel, const BodyEmitter &body,
          unsigned loop, ArrayRef<Value> first, bool hasGathers = false)
      : b(b), kernel(kernel), body(body), loop(loop), first(first),
        hasGathers(hasGathers) {}

  /// A lane where `mask` is off stays inside the tables, and has any value.
  void emit(Operation &op, Value mask);
  /// Returns the masks of the two arms of a branch on `condition`.
  std::array<Value, 2> splitMask(Value mask, Value condition);

  Value get(Value original);
  Value spread(Value scalar);
  /// Returns where `load` reads in its flattened table, as i32.
  Value getOffsets(memref::LoadOp load);
  /// Returns the lanes in which the kernel's checks pass.
  Value getPasses();
  /// Tells what is emitted from now on that they pass in every lane.
  void assumePasses();

private:
  Value narrow(Value original);
  Values getFirstLanes(ValueRange originals);
  Value read(memref::LoadOp load, Value mask);
  Value gatherWords(memref::LoadOp load, Value offsets, Value mask);
  Value gatherFromWords(memref::LoadOp load, Value offsets, Value mask);
  Value gatherByLanes(memref::LoadOp load, Value offsets, Value mask);
  Values emitBlock(Block &block, Value mask);

  ScalarBuilder &b;
  const KernelInfo &kernel;
  const BodyEmitter &body;
  unsigned loop;
  ArrayRef<Value> first;
  bool hasGathers;
  DenseMap<Value, Value> vectors;
};

/// Returns a view of rank 1 of a buffer with the identity layout.
Value flatten(ScalarBuilder &b, Value buffer);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_CPU_VECTOR_WIDENER_H
