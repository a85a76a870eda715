//===- OpImport.cpp - What the imports of all ops share -------------------===//

#include "Import/OpImport.h"

#include "Dialect/IR/Folding.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tweeze;

Attribute tweeze::getForeignAttr(Operation *op, StringRef name) {
  if (auto properties =
          dyn_cast_if_present<DictionaryAttr>(op->getPropertiesAsAttribute()))
    if (Attribute attr = properties.get(name))
      return attr;
  return op->getDiscardableAttr(name);
}

Type tweeze::getNativeType(Type type) {
  auto tensor = dyn_cast<TensorType>(type);
  if (!tensor || tensor.getElementType().isIntOrIndexOrFloat())
    return type;
  // By its text, which is the same with the real dialect and without.
  std::string name;
  llvm::raw_string_ostream(name) << tensor.getElementType();
  if (name != "!tf_type.string" && name != "!onnx.String")
    return type;
  return tensor.clone(StringType::get(type.getContext()));
}

Value OpImport::decline(const Twine &reason) {
  emitError(reason);
  return nullptr;
}

int64_t OpImport::getInteger(StringRef name) {
  auto attr = dyn_cast_if_present<IntegerAttr>(getAttr(name));
  if (!attr)
    return 0;
  // A signed reading would make `true` -1.
  return attr.getType().isUnsignedInteger() || attr.getType().isInteger(1)
             ? static_cast<int64_t>(attr.getValue().getLimitedValue(INT64_MAX))
             : attr.getValue().getSExtValue();
}

StringRef OpImport::getString(StringRef name) {
  auto attr = dyn_cast_if_present<StringAttr>(getAttr(name));
  return attr ? attr.getValue() : "";
}

TensorType OpImport::getResultType() {
  return cast<TensorType>(getNativeType(op->getResult(0).getType()));
}

std::optional<SmallVector<int64_t>> OpImport::getIntegers(Value tensor) {
  DenseIntElementsAttr elements;
  if (!matchPattern(tensor, m_Constant(&elements)) ||
      !isSmallEnoughToFold(elements.getType().getShape()) ||
      elements.size() > kMaxIntegers ||
      !(elements.getElementType().isSignlessInteger(32) ||
        elements.getElementType().isSignlessInteger(64)))
    return std::nullopt;
  return llvm::map_to_vector(elements,
                             [](const APInt &x) { return x.getSExtValue(); });
}

std::optional<int64_t> OpImport::getAxis(int64_t axis, int64_t rank) {
  if (axis < -rank || axis >= rank)
    return std::nullopt;
  return axis < 0 ? axis + rank : axis;
}

std::optional<int64_t> OpImport::getAxis(Value tensor, int64_t rank) {
  std::optional<SmallVector<int64_t>> axis = getIntegers(tensor);
  if (!axis || axis->size() != 1)
    return std::nullopt;
  return getAxis(axis->front(), rank);
}

void OpImport::requireShape(Value condition, const Twine &message,
                            ArrayRef<Value> values, ArrayRef<Value> bound) {
  if (!matchPattern(condition, m_One()))
    RequireOp::create(*this, condition, Requirement::InvalidShape,
                      (op->getName().getStringRef() + ": " + message).str(),
                      values, bound);
}

Value OpImport::rearrange(Value source, const Domain &domain,
                          function_ref<Values(ArrayRef<Value>)> locate) {
  auto type = cast<RankedTensorType>(source.getType());
  if (!isStringTensor(type))
    return map(domain, type.getElementType(), [&](ArrayRef<Value> at) {
      return Values{read(source, locate(at))};
    })[0];

  // Strings move by a gather.
  Values extents = getExtents(source);
  Domain tuples = domain;
  tuples.extents.push_back(index(1));
  tuples.shape.push_back(1);
  Value positions = map(tuples, getI64Type(), [&](ArrayRef<Value> at) {
    return Values{i64(linearize(locate(at.drop_back()), extents))};
  })[0];
  return GatherNdOp::create(*this, type.clone(domain.shape), flatten(source),
                            positions, /*batch_dims=*/0, OutOfBounds::Zero);
}

Value OpImport::bitcast(Value tensor, Type elementType) {
  if (getElementTypeOrSelf(tensor) == elementType)
    return tensor;
  return tensor::BitcastOp::create(
      *this, cast<TensorType>(tensor.getType()).clone(elementType), tensor);
}
