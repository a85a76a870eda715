//===- TweezeDialect.cpp - Registration and dialect hooks -----------------===//

#include "Dialect/IR/Bytecode.h"
#include "Dialect/IR/StringShapeChecks.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Transforms/InliningUtils.h"
#include "tweeze/Dialect/IR/Tweeze.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tweeze;

#include "tweeze/Dialect/IR/TweezeDialect.cpp.inc"
#include "tweeze/Dialect/IR/TweezeEnums.cpp.inc"
#include "tweeze/Dialect/IR/TweezeInterfaces.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "tweeze/Dialect/IR/TweezeAttrs.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "tweeze/Dialect/IR/TweezeTypes.cpp.inc"

#define GET_OP_CLASSES
#include "tweeze/Dialect/IR/TweezeOps.cpp.inc"

namespace {
/// A failure stops the caller too, so an op means the same once inlined.
struct TweezeInlinerInterface : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
};
} // namespace

void TweezeDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "tweeze/Dialect/IR/TweezeAttrs.cpp.inc"
      >();
  addTypes<
#define GET_TYPEDEF_LIST
#include "tweeze/Dialect/IR/TweezeTypes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "tweeze/Dialect/IR/TweezeOps.cpp.inc"
      >();
  addInterfaces<TweezeBytecodeInterface, TweezeInlinerInterface>();
}

void TweezeDialect::getCanonicalizationPatterns(
    RewritePatternSet &results) const {
  populateStringShapeCheckPatterns(results);
}

Operation *TweezeDialect::materializeConstant(OpBuilder &builder,
                                              Attribute value, Type type,
                                              Location loc) {
  if (auto strings = dyn_cast<FoldedStringsAttr>(value))
    value = strings.getValue();
  auto elements = dyn_cast<DenseElementsAttr>(value);
  if (!elements || elements.getType() != type)
    return nullptr;
  if (isStringTensor(type) || elements.getElementType().isUnsignedInteger())
    return ConstantOp::create(builder, loc, elements);
  return arith::ConstantOp::create(builder, loc, elements);
}

LogicalResult TweezeDialect::verifyRegionArgAttribute(Operation *op, unsigned,
                                                      unsigned argIndex,
                                                      NamedAttribute attr) {
  constexpr size_t kMaxShownSize = 60;
  StringRef name = attr.getName();
  if (name == kUnsignedAttrName || name == kStringAttrName)
    return success();
  if (name != kStridedAttrName)
    return op->emitOpError("argument #")
           << argIndex << " has the unknown attribute "
           << StringAttr::get(op->getContext(), name.take_front(kMaxShownSize));

  auto function = dyn_cast<FunctionOpInterface>(op);
  if (function && isStringTensor(function.getArgumentTypes()[argIndex]))
    return op->emitOpError("argument #") << argIndex << " holds strings, but '"
                                         << name << "' expects numbers";
  return success();
}

bool tweeze::isStringTensor(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && isa<StringType>(tensor.getElementType());
}
