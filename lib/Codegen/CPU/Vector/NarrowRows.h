//===- NarrowRows.h - Several short rows in one vector ----------*- C++ -*-===//
//
// A row of a few elements, such as a pixel, fills little of a vector, and
// finding it can be most of the work. So a run goes in two stages:
//
//   for each 16 rows:  the per-row part, with a row in each lane
//   for each 4 rows:   [r g b _ | r g b _ | r g b _ | r g b _]
//
// The first leaves its values and the rows' offsets on the stack. The second
// loads each row with what follows it, up to a power of two, and drops that
// again when it stores. It needs no gather instruction.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_LIB_CODEGEN_CPU_VECTOR_NARROWROWS_H
#define TWEEZE_LIB_CODEGEN_CPU_VECTOR_NARROWROWS_H

#include "Codegen/CPU/Vector/Widener.h"

namespace mlir::tweeze {

class NarrowRows {
public:
  /// How many rows a run may have.
  static constexpr int64_t kCapacity = 64;

  /// Returns one for runs along `loop`, in the function that `b` is in, if it
  /// suits the kernel. `body` must emit its invariants before `build`.
  static std::optional<NarrowRows> create(ScalarBuilder &b,
                                          const KernelInfo &kernel,
                                          const BodyEmitter &body,
                                          unsigned loop);

  /// Does the first rows of the `length` from `first` on, and returns how many.
  /// That is none if one has an offender, or lies at the very end of its table.
  Value build(ArrayRef<Value> first, Value length);

private:
  NarrowRows(ScalarBuilder &b, const KernelInfo &kernel,
             const BodyEmitter &body, unsigned loop, int64_t width);

  bool isForElements(Operation *op) const;
  bool isSameInEachRow(memref::LoadOp load) const;
  bool isSuitable() const;
  void allocateBuffers();

  Value findRows(Widener &widener, Block &block, Value mask, Value slot);
  void save(Value lanes, Value buffer, Value slot);

  void emitElements(Block &block, Value slot);
  Value get(Value original, Value slot);
  Value repeatRow(Value row);
  Value read(memref::LoadOp load, Value slot);
  void write(unsigned output, Value rows, ArrayRef<Value> at);
  VectorType getType(Type element) const;
  Value shuffle(Value vector, int64_t size,
                function_ref<int64_t(int64_t)> pick);

  ScalarBuilder &b;
  const KernelInfo &kernel;
  const BodyEmitter &body;
  unsigned loop;
  int64_t width;
  int64_t paddedWidth;
  int64_t rowsPerVector;
  /// What the first stage leaves for a per-row value, or for a read.
  DenseMap<Value, Value> buffers;
  /// The second stage's values.
  DenseMap<Value, Value> vectors;
};

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_CPU_VECTOR_NARROWROWS_H
