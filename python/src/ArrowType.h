//===- ArrowType.h - What a column of Arrow holds ---------------*- C++ -*-===//

#ifndef TWEEZE_PYTHON_ARROWTYPE_H
#define TWEEZE_PYTHON_ARROWTYPE_H

#include "Arrow.h"

#include <vector>

namespace tweeze::python {

/// Returns whether `schema` is that of a table, whose children are its columns.
bool isArrowTable(const ArrowSchema &schema);

/// A column's type, seen through dictionaries, runs and fixed-size lists.
struct ColumnType {
  /// Refuses by name what is no dense array of numbers or strings.
  explicit ColumnType(const ArrowSchema &schema);

  bool holdsStrings() const { return !storedDType; }

  /// Of one row, and the product of those extents.
  std::vector<int64_t> shape;
  int64_t width = 1;
  /// NumPy's names for the numbers as they are stored, and for what they mean.
  const char *storedDType = nullptr;
  std::string dtype;
  bool isText = false;
  /// The JSON of an `arrow.fixed_shape_tensor`, or empty.
  std::string tensorMetadata;
};

} // namespace tweeze::python

#endif // TWEEZE_PYTHON_ARROWTYPE_H
