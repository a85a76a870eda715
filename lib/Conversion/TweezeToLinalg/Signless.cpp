//===- Signless.cpp - Making unsigned integers signless -------------------===//
//
// `arith` takes no unsigned types. Once Tweeze's ops are lowered, every op says
// itself how it reads an integer, so the types can change in place.
//
//===----------------------------------------------------------------------===//

#include "Conversion/TweezeToLinalg/Steps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/AttrTypeSubElements.h"

using namespace mlir;

static Type makeSignless(IntegerType type) {
  return type.isUnsigned()
             ? IntegerType::get(type.getContext(), type.getWidth())
             : type;
}

void tweeze::eraseSignedness(ModuleOp module) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([](IntegerType type) { return makeSignless(type); });
  replacer.addReplacement([](DenseIntElementsAttr elements) -> Attribute {
    auto type = dyn_cast<IntegerType>(elements.getElementType());
    return type ? elements.bitcast(makeSignless(type)) : elements;
  });
  // An op may require one of its integer attributes to be unsigned.
  replacer.addReplacement([](IntegerAttr attr) {
    return std::pair<Attribute, WalkResult>(attr, WalkResult::skip());
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);

  module.walk([](Operation *op) {
    if (isa<tensor::BitcastOp, UnrealizedConversionCastOp>(op) &&
        op->getOperandTypes() == op->getResultTypes()) {
      op->replaceAllUsesWith(op->getOperands());
      op->erase();
    }
  });
}
