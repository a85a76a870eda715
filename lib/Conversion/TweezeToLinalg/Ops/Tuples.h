//===- Tuples.h - Index tuples and their bounds -----------------*- C++ -*-===//

#ifndef TWEEZE_LIB_CONVERSION_TWEEZETOLINALG_OPS_TUPLES_H
#define TWEEZE_LIB_CONVERSION_TWEEZETOLINALG_OPS_TUPLES_H

#include "Conversion/TweezeToLinalg/OpLowering.h"

namespace mlir::tweeze {

/// The index tuples of one op, and its rule for those that are out of bounds.
class Tuples {
public:
  /// A tuple as coordinates in the table, which may be used only if valid.
  struct Resolved {
    Values coordinates;
    Value isValid;
  };

  Tuples(OpLowering &b, ValueRange operand, IndexingLayout layout,
         OutOfBounds mode, StringRef tableName, Values tableExtents);

  OutOfBounds getMode() const { return mode; }
  Values getSlicesExtents() const {
    return layout.getSlicesShape<Value>(tableExtents, extents);
  }

  /// Checks G2 and G5.
  void requireShapes();
  /// Checks G6.
  void requireInBounds();
  /// Applies the `out_of_bounds` rule to the tuple at `at`.
  Resolved resolve(ArrayRef<Value> at);

private:
  /// Returns the tuple at `at`, in i64.
  Values read(ArrayRef<Value> at);

  OpLowering &b;
  bool isUnsigned;
  Value indices;
  Values extents;
  IndexingLayout layout;
  OutOfBounds mode;
  StringRef tableName;
  Values tableExtents;
};

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CONVERSION_TWEEZETOLINALG_OPS_TUPLES_H
