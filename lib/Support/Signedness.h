//===- Signedness.h - Integer types as arith takes them ---------*- C++ -*-===//

#ifndef TWEEZE_LIB_SUPPORT_SIGNEDNESS_H
#define TWEEZE_LIB_SUPPORT_SIGNEDNESS_H

#include "mlir/IR/BuiltinTypes.h"

namespace mlir::tweeze {

/// Returns an unsigned integer type as a signless one, and any other as it is.
inline Type getSignless(Type type) {
  return type.isUnsignedInteger()
             ? IntegerType::get(type.getContext(), type.getIntOrFloatBitWidth())
             : type;
}

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_SUPPORT_SIGNEDNESS_H
