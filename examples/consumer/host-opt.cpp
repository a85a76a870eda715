//===- host-opt.cpp - A compiler that lowers Tweeze beside its own op -----===//
//
// Its op, "host.count_bytes", takes strings and gives the size of their buffer.
//
//===----------------------------------------------------------------------===//

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "tweeze/Conversion/TweezeToLinalg.h"
#include "tweeze/Dialect/IR/Tweeze.h"

using namespace mlir;

static constexpr StringLiteral kCountBytes = "host.count_bytes";

namespace {
struct LowerCountBytes : ConversionPattern {
  LowerCountBytes(const TypeConverter &converter, MLIRContext *context)
      : ConversionPattern(converter, kCountBytes, /*benefit=*/1, context) {}

  LogicalResult
  matchAndRewrite(Operation *op, ArrayRef<ValueRange> operands,
                  ConversionPatternRewriter &rewriter) const override {
    // A string tensor arrives as its begins, ends and bytes.
    rewriter.replaceOpWithNewOp<tensor::DimOp>(op, operands[0][2], 0);
    return success();
  }
};

struct LowerHostPass : PassWrapper<LowerHostPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LowerHostPass)

  StringRef getArgument() const override { return "lower-host"; }
  void getDependentDialects(DialectRegistry &registry) const override {
    tweeze::TweezeToLinalg::getDependentDialects(registry);
  }

  void runOnOperation() override {
    auto lowering =
        tweeze::TweezeToLinalg::prepare(getOperation(), [](Operation *op) {
          return op->getName().getStringRef() == kCountBytes;
        });
    if (failed(lowering))
      return signalPassFailure();

    TypeConverter converter;
    converter.addConversion([](Type type) { return type; });
    tweeze::populateTweezeToLinalgTypeConversions(converter);

    RewritePatternSet patterns(&getContext());
    patterns.add<LowerCountBytes>(converter, &getContext());
    tweeze::populateTweezeToLinalgPatterns(converter, patterns);

    ConversionTarget target(getContext());
    tweeze::configureTweezeToLinalgLegality(converter, target);
    if (failed(applyFullConversion(
            getOperation(), target, std::move(patterns),
            tweeze::TweezeToLinalg::getConversionConfig())) ||
        failed(lowering->finish()))
      signalPassFailure();
  }
};
} // namespace

int main(int argc, char **argv) {
  DialectRegistry registry;
  registry.insert<func::FuncDialect, tweeze::TweezeDialect>();
  PassRegistration<LowerHostPass>();
  return asMainReturnCode(MlirOptMain(argc, argv, "A host compiler", registry));
}
