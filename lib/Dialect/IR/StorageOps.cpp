//===- StorageOps.cpp - How strings enter and leave -----------------------===//

#include "Dialect/IR/Folding.h"
#include "Dialect/IR/Shapes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "tweeze/Dialect/IR/Tweeze.h"

using namespace mlir;
using namespace mlir::tweeze;

static Type getStringsType(MLIRContext *context, ArrayRef<int64_t> shape) {
  return RankedTensorType::get(shape, StringType::get(context));
}

//===----------------------------------------------------------------------===//
// ConstantOp
//===----------------------------------------------------------------------===//

LogicalResult ConstantOp::verify() {
  if (!isa<DenseElementsAttr>(getValue()))
    return emitOpError("value is a ")
           << getValue().getAbstractAttribute().getName()
           << ", but expected a dense<...> attribute";
  return success();
}

OpFoldResult ConstantOp::fold(FoldAdaptor) {
  return getFoldResult(cast<DenseElementsAttr>(getValue()));
}

//===----------------------------------------------------------------------===//
// FromOffsetsOp
//===----------------------------------------------------------------------===//

LogicalResult FromOffsetsOp::inferReturnTypes(MLIRContext *context,
                                              std::optional<Location>,
                                              Adaptor adaptor,
                                              SmallVectorImpl<Type> &types) {
  // O1.
  int64_t count = getShape(adaptor.getOffsets()).front();
  types.push_back(getStringsType(context, count > 0 ? count - 1 : count));
  return success();
}

LogicalResult FromOffsetsOp::verify() { return verifyByInference(*this); }

bool FromOffsetsOp::canFail() { return true; }

LogicalResult
FromOffsetsOp::reifyResultShapes(OpBuilder &builder,
                                 ReifiedRankedShapedTypeDims &shapes) {
  Location loc = getLoc();
  Value one = arith::ConstantIndexOp::create(builder, loc, 1);
  Value count = builder.createOrFold<arith::MaxSIOp>(
      loc, builder.createOrFold<tensor::DimOp>(loc, getOffsets(), 0), one);
  shapes.push_back(
      matchResultType(builder, getResult(),
                      {builder.createOrFold<arith::SubIOp>(loc, count, one)}));
  return success();
}

//===----------------------------------------------------------------------===//
// FromSpansOp
//===----------------------------------------------------------------------===//

LogicalResult FromSpansOp::inferReturnTypes(MLIRContext *context,
                                            std::optional<Location> loc,
                                            Adaptor adaptor,
                                            SmallVectorImpl<Type> &types) {
  // N1.
  FailureOr<Shape> shape = mergeShapes({loc, getOperationName()}, "begins",
                                       getShape(adaptor.getBegins()), "ends",
                                       getShape(adaptor.getEnds()));
  if (succeeded(shape))
    types.push_back(getStringsType(context, *shape));
  return shape;
}

LogicalResult FromSpansOp::verify() {
  // N2.
  OutOfBounds mode = getOutOfBounds();
  if (mode != OutOfBounds::Error && mode != OutOfBounds::Zero)
    return emitOpError("out_of_bounds is ")
           << stringifyEnum(mode) << ", but expected error or zero";
  return verifyByInference(*this);
}

bool FromSpansOp::canFail() {
  return getOutOfBounds() == OutOfBounds::Error ||
         !areSurelyEqual(getShape(getBegins()), getShape(getEnds())) ||
         hasMoreStaticResult(*this);
}

LogicalResult
FromSpansOp::reifyResultShapes(OpBuilder &builder,
                               ReifiedRankedShapedTypeDims &shapes) {
  shapes.push_back(
      matchResultType(builder, getResult(),
                      tensor::getMixedSizes(builder, getLoc(), getBegins())));
  return success();
}

//===----------------------------------------------------------------------===//
// FromRecordsOp
//===----------------------------------------------------------------------===//

LogicalResult FromRecordsOp::inferReturnTypes(MLIRContext *context,
                                              std::optional<Location> loc,
                                              Adaptor adaptor,
                                              SmallVectorImpl<Type> &types) {
  // R1.
  ArrayRef<int64_t> shape = getShape(adaptor.getRecords());
  if (shape.empty())
    return Reporter{loc, getOperationName()}(
        "records has rank 0, but expected at least 1");
  types.push_back(getStringsType(context, shape.drop_back()));
  return success();
}

LogicalResult FromRecordsOp::verify() { return verifyByInference(*this); }

bool FromRecordsOp::canFail() { return hasMoreStaticResult(*this); }

LogicalResult
FromRecordsOp::reifyResultShapes(OpBuilder &builder,
                                 ReifiedRankedShapedTypeDims &shapes) {
  SmallVector<OpFoldResult> extents =
      tensor::getMixedSizes(builder, getLoc(), getRecords());
  shapes.push_back(
      matchResultType(builder, getResult(), ArrayRef(extents).drop_back()));
  return success();
}

//===----------------------------------------------------------------------===//
// ToSpansOp
//===----------------------------------------------------------------------===//

/// Applies U2 and P2.
static LogicalResult verifyBytesResult(Operation *op, Value bytes) {
  if (ShapedType::isStaticShape(getShape(bytes)))
    return op->emitOpError("bytes has shape ")
           << formatShape(getShape(bytes)) << ", but expected [?]";
  return success();
}

/// Applies U1.
static RankedTensorType inferSpansType(ToSpansOp op) {
  return op.getBegins().getType().clone(getShape(op.getInput()));
}

LogicalResult ToSpansOp::verify() {
  if (failed(verifyBytesResult(*this, getBytes())))
    return failure();
  return verifyResultType(getBegins(), inferSpansType(*this));
}

bool ToSpansOp::canFail() {
  return getBegins().getType().getElementType().isInteger(32) ||
         isMoreStatic(getBegins(), inferSpansType(*this));
}

//===----------------------------------------------------------------------===//
// PackOp
//===----------------------------------------------------------------------===//

/// Applies P1.
static RankedTensorType inferOffsetsType(PackOp op) {
  RankedTensorType input = op.getInput().getType();
  uint64_t count = countElements(input.getShape());
  bool isKnown = input.hasStaticShape() && llvm::isUInt<62>(count);
  return op.getOffsets().getType().clone(
      {isKnown ? static_cast<int64_t>(count) + 1 : ShapedType::kDynamic});
}

LogicalResult PackOp::verify() {
  if (failed(verifyBytesResult(*this, getBytes())))
    return failure();
  return verifyResultType(getOffsets(), inferOffsetsType(*this));
}

bool PackOp::canFail() {
  // More bytes than an i64 counts cannot be allocated in the first place.
  return getOffsets().getType().getElementType().isInteger(32) ||
         isMoreStatic(getOffsets(), inferOffsetsType(*this));
}
