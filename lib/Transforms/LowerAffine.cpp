//===- LowerAffine.cpp - Lowering affine ops, and folding no others -------===//

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/DialectConversion.h"
#include "tweeze/Transforms/Passes.h"

namespace mlir::tweeze {
#define GEN_PASS_DEF_LOWERONLYAFFINEPASS
#include "tweeze/Transforms/Passes.h.inc"
} // namespace mlir::tweeze

using namespace mlir;

namespace {
struct LowerOnlyAffinePass
    : tweeze::impl::LowerOnlyAffinePassBase<LowerOnlyAffinePass> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    populateAffineToStdConversionPatterns(patterns);
    populateAffineToVectorConversionPatterns(patterns);
    affine::populateAffineExpandIndexOpsPatterns(patterns);
    ConversionTarget target(getContext());
    target.markUnknownOpDynamicallyLegal([](Operation *op) {
      return !isa_and_present<affine::AffineDialect>(op->getDialect());
    });
    if (failed(applyPartialConversion(getOperation(), target,
                                      std::move(patterns))))
      signalPassFailure();
  }
};
} // namespace
