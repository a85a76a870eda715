//===- ElementParts.h - The numbers in one element --------------*- C++ -*-===//

#ifndef TWEEZE_LIB_JIT_ELEMENTPARTS_H
#define TWEEZE_LIB_JIT_ELEMENTPARTS_H

#include "Runtime/Slots.h"
#include "tweeze/JIT/Tensor.h"

namespace mlir::tweeze {

/// A string's one part has size 0.
inline runtime::slots::Parts getParts(ElementType type) {
  size_t count =
      type == ElementType::Complex64 || type == ElementType::Complex128 ? 2 : 1;
  return {count, getByteSize(type) / count};
}

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_JIT_ELEMENTPARTS_H
