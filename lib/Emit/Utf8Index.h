//===- Utf8Index.h - Jumping through long UTF-8 -----------------*- C++ -*-===//

#ifndef TWEEZE_LIB_EMIT_UTF8INDEX_H
#define TWEEZE_LIB_EMIT_UTF8INDEX_H

#include "Emit/KernelBuilder.h"

namespace mlir::tweeze {

/// How many units start before each stretch of one `bytes`. It lets many cuts
/// of one long string share a single scan. It is empty where that would not
/// pay, and only code that may use vectors has one.
class Utf8Index {
public:
  /// Stepping no further than this needs no index.
  static constexpr int64_t kNear = 1536;

  /// Builds the index for the rows of `domain`. `getReach` gives about how many
  /// bytes one of them would step through.
  static std::optional<Utf8Index>
  build(KernelBuilder &b, Value bytes, const TensorBuilder::Domain &domain,
        function_ref<Value(ArrayRef<Value>)> getReach);

  /// Moves `from` far towards `limit`, past fewer than `count` units. Returns
  /// where it gets to, and how many units are left.
  Values jump(KernelBuilder &b, Value from, Value limit, Value count,
              bool isForward) const;

private:
  Utf8Index(Value bytes, Value totals) : bytes(bytes), totals(totals) {}

  Value bytes;
  Value totals;
};

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_EMIT_UTF8INDEX_H
