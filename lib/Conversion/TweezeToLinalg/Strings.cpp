//===- Strings.cpp - How a string tensor is stored ------------------------===//

#include "Conversion/TweezeToLinalg/Strings.h"

using namespace mlir;
using namespace mlir::tweeze;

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
