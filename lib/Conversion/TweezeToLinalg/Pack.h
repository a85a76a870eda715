//===- Pack.h - Ways to lay strings end to end ------------------*- C++ -*-===//

#ifndef TWEEZE_LIB_CONVERSION_TWEEZETOLINALG_PACK_H
#define TWEEZE_LIB_CONVERSION_TWEEZETOLINALG_PACK_H

#include "Conversion/TweezeToLinalg/OpLowering.h"

namespace mlir::tweeze {

/// The results of `tweeze.pack`, both with a dynamic extent.
struct Packed {
  Value offsets;
  Value bytes;
};

/// Sums of sizes stop growing here. It is more than can be allocated, and two
/// of them still add up without overflow.
constexpr int64_t kMaxPackedSize = int64_t(1) << 61;

/// Packs `strings`, of rank 1, in a few large blocks, which suits a CPU. Calls
/// `checkSize` with the number of bytes before it allocates them.
Packed packInBlocks(OpLowering &b, Strings strings, Type spanType,
                    Type offsetType, function_ref<void(Value)> checkSize);

/// The same, with a thread for each offset and for every few bytes, which suits
/// a GPU. Uses the vector dialect.
Packed packByTree(OpLowering &b, Strings strings, Type offsetType,
                  function_ref<void(Value)> checkSize);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CONVERSION_TWEEZETOLINALG_PACK_H
