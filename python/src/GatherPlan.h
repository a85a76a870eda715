//===- GatherPlan.h - An eager gather_nd in its kernel's form ---*- C++ -*-===//
//
// Brings a call into the simplest form that moves the same bytes, so that few
// kernels serve every dtype, rank and layout:
//
//   params   [batch..., indexed..., slice...]   of 1, 2, 4 or 8-byte integers
//   indices  [batch..., tuples..., depth]
//
// Each group but `indexed` is one dimension, or none, unless strides forbid it.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_PYTHON_GATHERPLAN_H
#define TWEEZE_PYTHON_GATHERPLAN_H

#include "Array.h"

#include <tuple>

namespace tweeze::python {

/// The dimensions of one operand of the kernel.
class Layout {
public:
  explicit Layout(const Array &array)
      : array(array), isEmpty(array.isEmpty()) {}

  /// Strides count bytes until `setUnit`.
  void append(int64_t extent, int64_t stride);
  /// Appends the array's dimensions [begin, end) as they are.
  void appendEach(int begin, int end);
  /// Appends them as few dimensions as their strides allow, and returns how
  /// many that is.
  int appendMerged(int begin, int end);

  /// Returns how many bytes lie together at the end of the array's dimensions
  /// from `begin` on, and moves `end` before those that hold them.
  int64_t takeRun(int begin, int &end) const;
  /// Returns the widest integer's size that divides `run` and every address.
  int64_t chooseUnit(int64_t run) const;
  /// Makes the strides count elements of `size` bytes, a power of two.
  void setUnit(int64_t size);

  const Array &array;
  int rank = 0;
  int64_t unit = 1;
  bool isStrided = false;
  int64_t shape[NPY_MAXDIMS + 1];
  int64_t strides[NPY_MAXDIMS + 1];

private:
  bool isEmpty;
};

/// The parameters of tweeze._gather._emit that follow `mode`.
using GatherKind =
    std::tuple<int, int, int64_t, int, int64_t, bool, int64_t, bool, int, bool>;

struct GatherPlan {
  /// Returns how the shapes break G1 or G2, or null. Merging dimensions would
  /// hide that from the kernel.
  static const char *findMismatch(const Array &params, const Array &indices,
                                  int64_t batchDims);

  /// The shapes must match, and `indices` must be readable integers.
  GatherPlan(const Array &params, const Array &indices, int batchDims);

  /// Returns whether the call is over before another thread could run.
  static bool isBrief(double numBytes) { return numBytes < 1 << 16; }

  Layout table;
  Layout tuples;
  GatherKind kind;
  int resultRank;
  int64_t resultShape[2 * NPY_MAXDIMS];
  /// About how many the kernel reads.
  double numBytes;
};

} // namespace tweeze::python

#endif // TWEEZE_PYTHON_GATHERPLAN_H
