//===- Strings.cpp - How a string tensor is stored ------------------------===//

#include "Emit/Strings.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"
#include "tweeze/Dialect/IR/Tweeze.h"

using namespace mlir;
using namespace mlir::tweeze;

Type tweeze::getSpanType(Value stringTensor) {
  while (Operation *op = stringTensor.getDefiningOp()) {
    if (isa<FromOffsetsOp, FromSpansOp>(op))
      return getElementTypeOrSelf(op->getOperand(0));
    // These pick or narrow the spans of their first operand.
    if (!isa<GatherNdOp, SubstrOp, tensor::CastOp, tensor::CollapseShapeOp,
             tensor::ExpandShapeOp, tensor::ExtractSliceOp, tensor::ReshapeOp>(
            op))
      break;
    stringTensor = op->getOperand(0);
  }
  return IntegerType::get(stringTensor.getContext(), 64);
}

SmallVector<Type> Strings::getPartTypes(RankedTensorType stringTensor) {
  Builder builder(stringTensor.getContext());
  Type spans = stringTensor.clone(builder.getI64Type());
  return {spans, spans,
          RankedTensorType::get(ShapedType::kDynamic, builder.getI8Type())};
}

Strings Strings::map(TensorBuilder &b, const TensorBuilder::Domain &domain,
                     Value bytes,
                     function_ref<Span(ArrayRef<Value>)> buildSpan) {
  Type i64 = b.getI64Type();
  Values spans = b.map(domain, {i64, i64}, [&](ArrayRef<Value> at) {
    Span span = buildSpan(at);
    return Values{b.i64(span.begin), b.i64(span.end)};
  });
  return {spans[0], spans[1], bytes};
}

Strings Strings::splat(TensorBuilder &b, const TensorBuilder::Domain &domain,
                       StringRef bytes) {
  return {b.fill(domain, b.i64(0)),
          b.fill(domain, b.i64(static_cast<int64_t>(bytes.size()))),
          buildBytes(b, bytes)};
}

Value Strings::buildBytes(TensorBuilder &b, StringRef bytes) {
  auto type =
      RankedTensorType::get(static_cast<int64_t>(bytes.size()), b.getI8Type());
  Value constant = arith::ConstantOp::create(
      b, DenseElementsAttr::get(type, ArrayRef(bytes.data(), bytes.size())));
  return b.castShape(constant, ShapedType::kDynamic);
}
