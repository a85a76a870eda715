//===- ArrayOps.cpp - Joining and searching tensors -----------------------===//

#include "Dialect/IR/Folding.h"
#include "Dialect/IR/Shapes.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"
#include "tweeze/Dialect/IR/Tweeze.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace mlir::tweeze;

//===----------------------------------------------------------------------===//
// ConcatOp
//===----------------------------------------------------------------------===//

/// A sum that overflows is left to fail at run time.
static int64_t addExtents(int64_t lhs, int64_t rhs) {
  if (ShapedType::isDynamic(lhs) || ShapedType::isDynamic(rhs))
    return ShapedType::kDynamic;
  return llvm::checkedAdd(lhs, rhs).value_or(ShapedType::kDynamic);
}

LogicalResult ConcatOp::inferReturnTypes(MLIRContext *,
                                         std::optional<Location> loc,
                                         Adaptor adaptor,
                                         SmallVectorImpl<Type> &types) {
  Reporter fail{loc, getOperationName()};
  ValueRange inputs = adaptor.getInputs();
  // J1.
  if (inputs.empty())
    return fail("has no input, but expected at least one");
  Type element = getElementTypeOrSelf(inputs.front());
  Shape shape(getShape(inputs.front()));
  // J2.
  if (adaptor.getAxis() >= shape.size())
    return fail("axis is ", adaptor.getAxisAttr().getInt(),
                ", but expected a dimension of rank ", shape.size());

  for (auto [i, input] : llvm::drop_begin(llvm::enumerate(inputs))) {
    // J1.
    if (getElementTypeOrSelf(input) != element)
      return fail("input ", i, " has element type ",
                  getElementTypeOrSelf(input), ", but expected ", element);
    // J3.
    ArrayRef<int64_t> found = getShape(input);
    int64_t soFar =
        std::exchange(shape[adaptor.getAxis()], ShapedType::kDynamic);
    FailureOr<Shape> merged = mergeShapes(fail, "the inputs before it", shape,
                                          ("input " + Twine(i)).str(), found);
    if (failed(merged))
      return failure();
    // J4.
    shape = *merged;
    shape[adaptor.getAxis()] = addExtents(soFar, found[adaptor.getAxis()]);
  }
  types.push_back(RankedTensorType::get(shape, element));
  return success();
}

LogicalResult ConcatOp::verify() { return verifyByInference(*this); }

bool ConcatOp::canFail() {
  return !getType().hasStaticShape() || hasMoreStaticResult(*this) ||
         !llvm::all_of(getInputs(), [](Value input) {
           return ShapedType::isStaticShape(getShape(input));
         });
}

LogicalResult ConcatOp::reifyResultShapes(OpBuilder &builder,
                                          ReifiedRankedShapedTypeDims &shapes) {
  Location loc = getLoc();
  auto axis = static_cast<int64_t>(getAxis());
  SmallVector<OpFoldResult> extents =
      tensor::getMixedSizes(builder, loc, getInputs().front());
  Value sum = getValueOrCreateConstantIndexOp(builder, loc, extents[axis]);
  for (Value input : getInputs().drop_front())
    sum = builder.createOrFold<arith::AddIOp>(
        loc, sum, builder.createOrFold<tensor::DimOp>(loc, input, axis));
  extents[axis] = sum;
  shapes.push_back(matchResultType(builder, getResult(), extents));
  return success();
}

void ConcatOp::getCanonicalizationPatterns(RewritePatternSet &results,
                                           MLIRContext *) {
  addTypeRefinement(results, getOperationName(), [](Operation *op) {
    return inferResultType(cast<ConcatOp>(op));
  });
}

//===----------------------------------------------------------------------===//
// NonzeroOp
//===----------------------------------------------------------------------===//

LogicalResult NonzeroOp::inferReturnTypes(MLIRContext *context,
                                          std::optional<Location>,
                                          Adaptor adaptor,
                                          SmallVectorImpl<Type> &types) {
  // Z1.
  auto rank = static_cast<int64_t>(getShape(adaptor.getMask()).size());
  types.push_back(RankedTensorType::get({ShapedType::kDynamic, rank},
                                        IntegerType::get(context, 64)));
  return success();
}

LogicalResult NonzeroOp::verify() { return verifyByInference(*this); }

/// Z2.
bool NonzeroOp::canFail() { return hasMoreStaticResult(*this); }

/// Only running the op tells the number of rows.
LogicalResult NonzeroOp::reifyResultShapes(OpBuilder &,
                                           ReifiedRankedShapedTypeDims &) {
  return failure();
}
