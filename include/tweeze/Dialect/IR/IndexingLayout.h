//===- IndexingLayout.h - Dimensions of an indexing op ----------*- C++ -*-===//

#ifndef TWEEZE_DIALECT_IR_INDEXINGLAYOUT_H
#define TWEEZE_DIALECT_IR_INDEXINGLAYOUT_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace mlir::tweeze {

/// Names the groups of dimensions of the three tensors of a gather or scatter:
///
///   table:   [batch..., indexed..., slice...]
///   indices: [batch..., others..., depth]      tuple = batch + others
///   slices:  [batch..., others..., slice...]
///
/// Each method picks a group out of a list with one entry per dimension, be it
/// extents or coordinates, static or not.
struct IndexingLayout {
  int64_t batchRank;
  /// The number of coordinates in a tuple.
  int64_t depth;
  int64_t tupleRank;

  template <typename T>
  ArrayRef<T> getBatch(ArrayRef<T> any) const {
    return any.take_front(batchRank);
  }
  template <typename T>
  ArrayRef<T> getIndexed(ArrayRef<T> table) const {
    return table.slice(batchRank, depth);
  }
  template <typename T>
  ArrayRef<T> getTuple(ArrayRef<T> indicesOrSlices) const {
    return indicesOrSlices.take_front(tupleRank);
  }

  /// Returns the shape of the slices (G3).
  template <typename T>
  SmallVector<T> getSlicesShape(ArrayRef<T> table, ArrayRef<T> indices) const {
    SmallVector<T> shape(getTuple(indices));
    shape.append(table.begin() + batchRank + depth, table.end());
    return shape;
  }

  /// Returns where the element at `slices` is in the table, given its `tuple`.
  template <typename T>
  SmallVector<T> getTableCoordinates(ArrayRef<T> slices,
                                     ArrayRef<T> tuple) const {
    SmallVector<T> coordinates(getBatch(slices));
    coordinates.append(tuple.begin(), tuple.end());
    coordinates.append(slices.begin() + tupleRank, slices.end());
    return coordinates;
  }
};

} // namespace mlir::tweeze

#endif // TWEEZE_DIALECT_IR_INDEXINGLAYOUT_H
