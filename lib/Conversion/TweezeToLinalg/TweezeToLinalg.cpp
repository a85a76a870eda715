//===- TweezeToLinalg.cpp - The conversion to linalg on tensors -----------===//

#include "Conversion/TweezeToLinalg/OpLowering.h"
#include "Conversion/TweezeToLinalg/Steps.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/Transforms/FuncConversions.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Patterns.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::tweeze {
#define GEN_PASS_DEF_CONVERTFORPIPELINEPASS
#define GEN_PASS_DEF_CONVERTTWEEZETOLINALGPASS
#include "tweeze/Conversion/Passes.h.inc"
} // namespace mlir::tweeze

using namespace mlir;
using namespace mlir::tweeze;

/// Lowers Tweeze's ops and splits string tensors into their parts.
static LogicalResult applyPatterns(ModuleOp module, LoweringOptions options) {
  TypeConverter converter;
  converter.addConversion([](Type type, SmallVectorImpl<Type> &types) {
    if (isStringTensor(type))
      types.append(Strings::getPartTypes(cast<RankedTensorType>(type)));
    else
      types.push_back(type);
    return success();
  });

  ConversionTarget target(*module.getContext());
  target.addIllegalDialect<TweezeDialect>();
  target.addLegalOp<DetailsOp, FailIfOp, GuardOp>();
  target.addDynamicallyLegalOp<func::FuncOp>([&](func::FuncOp function) {
    return converter.isSignatureLegal(function.getFunctionType());
  });
  target.markUnknownOpDynamicallyLegal(
      [&](Operation *op) { return converter.isLegal(op); });

  RewritePatternSet patterns(module.getContext());
  LoweringSet lowerings(converter, patterns, options);
  addIndexingLowerings(lowerings);
  addStorageLowerings(lowerings);
  addStringLowerings(lowerings);
  addStringShapeLowerings(lowerings);
  populateFunctionOpInterfaceTypeConversionPattern<func::FuncOp>(patterns,
                                                                 converter);
  populateCallOpTypeConversionPattern(patterns, converter);
  populateReturnOpTypeConversionPattern(patterns, converter);
  scf::populateSCFStructuralTypeConversions(converter, patterns);

  // Upstream's folders would drop the checks of the shape ops on strings.
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  return applyFullConversion(module, target, std::move(patterns), config);
}

/// Runs all the steps. Without a `statusType`, failures become assertions.
static LogicalResult convert(ModuleOp module, LoweringOptions options,
                             std::optional<StatusType> statusType) {
  if (failed(verifyStringUses(module)))
    return failure();

  SmallVector<OriginalSignature> signatures;
  module.walk([&](func::FuncOp function) {
    signatures.emplace_back(function);
    if (function.isPublic())
      checkStringArguments(function);
  });
  insertGuards(module);
  if (failed(applyPatterns(module, options)))
    return failure();
  for (OriginalSignature &signature : signatures)
    signature.annotateFunction();
  eraseSignedness(module);

  if (statusType)
    return lowerFailuresToStatus(module, *statusType);
  lowerFailuresToAsserts(module);
  return success();
}

namespace {
struct ConvertTweezeToLinalgPass
    : tweeze::impl::ConvertTweezeToLinalgPassBase<ConvertTweezeToLinalgPass> {
  using Base::Base;

  void runOnOperation() override {
    std::optional<StatusType> statusType;
    if (onError == OnError::Status)
      statusType = StatusType::Tensor;
    if (failed(convert(getOperation(), {target, /*useVectors=*/false},
                       statusType)))
      signalPassFailure();
  }
};

struct ConvertForPipelinePass
    : tweeze::impl::ConvertForPipelinePassBase<ConvertForPipelinePass> {
  using Base::Base;

  void runOnOperation() override {
    LoweringOptions options{target, /*useVectors=*/target == Target::Cpu,
                            /*packByTree=*/target == Target::Gpu};
    if (failed(convert(getOperation(), options, StatusType::Vector)))
      signalPassFailure();
  }
};
} // namespace
