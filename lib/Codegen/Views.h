//===- Views.h - Memrefs that show another's memory -------------*- C++ -*-===//

#ifndef TWEEZE_LIB_CODEGEN_VIEWS_H
#define TWEEZE_LIB_CODEGEN_VIEWS_H

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::tweeze {

/// Returns the memref that `buffer` is a view of, or `buffer` itself.
inline Value getViewedBuffer(Value buffer) {
  while (auto view = buffer.getDefiningOp<ViewLikeOpInterface>())
    buffer = view.getViewSource();
  return buffer;
}

/// Builds a view of `type` that starts where the memref behind `parts` does.
/// Whatever the type states is taken from it, and not from the values.
inline Value buildView(ImplicitLocOpBuilder &b, MemRefType type,
                       memref::ExtractStridedMetadataOp parts,
                       ValueRange extents, ValueRange strides) {
  auto mix = [&](ArrayRef<int64_t> known, ValueRange values) {
    SmallVector<OpFoldResult> mixed;
    for (auto [number, value] : llvm::zip_equal(known, values))
      mixed.push_back(ShapedType::isDynamic(number)
                          ? OpFoldResult(value)
                          : OpFoldResult(b.getIndexAttr(number)));
    return mixed;
  };
  auto [knownStrides, knownOffset] = type.getStridesAndOffset();
  return memref::ReinterpretCastOp::create(
      b, type, parts.getBaseBuffer(),
      mix(knownOffset, parts.getOffset()).front(),
      mix(type.getShape(), extents), mix(knownStrides, strides));
}

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_VIEWS_H
