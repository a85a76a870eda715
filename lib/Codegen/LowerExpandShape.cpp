//===- LowerExpandShape.cpp - Expansions of buffers as plain views --------===//
//
// Before:
//   memref.expand_shape %flat [[0, 1]] output_shape [%m, %n]
// After:
//   memref.reinterpret_cast %base to sizes: [%m, %n], strides: [%n, 1]
//
//===----------------------------------------------------------------------===//

#include "Codegen/Views.h"
#include "Dialect/Utils/ScalarBuilder.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "tweeze/Codegen/Passes.h"

namespace mlir::tweeze {
#define GEN_PASS_DEF_LOWEREXPANDSHAPEPASS
#include "tweeze/Codegen/Passes.h.inc"
} // namespace mlir::tweeze

using namespace mlir;
using namespace mlir::tweeze;

static void lowerExpandShape(memref::ExpandShapeOp op) {
  ScalarBuilder b(op);
  auto source = memref::ExtractStridedMetadataOp::create(b, op.getSrc());
  Values extents = getValueOrCreateConstantIndexOp(
      b, op.getLoc(),
      getMixedValues(op.getStaticOutputShape(), op.getOutputShape(), b));
  Values strides(extents.size(), b.index(1));
  for (auto [group, innermost] :
       llvm::zip_equal(op.getReassociationIndices(), source.getStrides())) {
    Value stride = innermost;
    for (int64_t dim : llvm::reverse(group)) {
      strides[dim] = stride;
      stride = b.mul(stride, extents[dim]);
    }
  }

  op.replaceAllUsesWith(
      buildView(b, op.getResultType(), source, extents, strides));
  op.erase();
}

namespace {
struct LowerExpandShapePass
    : tweeze::impl::LowerExpandShapePassBase<LowerExpandShapePass> {
  void runOnOperation() override { getOperation()->walk(lowerExpandShape); }
};
} // namespace
