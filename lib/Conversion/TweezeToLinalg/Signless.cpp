//===- Signless.cpp - Making unsigned integers signless -------------------===//
//
// `arith` takes no unsigned types. Once Tweeze's ops are lowered, every op says
// itself how it reads an integer, so the types can change in place.
//
//===----------------------------------------------------------------------===//

#include "Conversion/TweezeToLinalg/Signless.h"
#include "Support/Signedness.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/AttrTypeSubElements.h"

using namespace mlir;

void tweeze::eraseSignedness(ModuleOp module) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([](IntegerType type) { return getSignless(type); });
  replacer.addReplacement([&](DenseIntOrFPElementsAttr elements) -> Attribute {
    auto type = cast<ShapedType>(replacer.replace(elements.getType()));
    if (type == elements.getType())
      return elements;
    return DenseElementsAttr::getFromRawBuffer(type, elements.getRawData());
  });
  // An op may require one of its integer attributes to be unsigned.
  replacer.addReplacement([](IntegerAttr attr) {
    return std::pair<Attribute, WalkResult>(attr, WalkResult::skip());
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);

  module.walk([](complex::ConstantOp constant) {
    auto retype = [&](Attribute part) -> Attribute {
      auto integer = dyn_cast<IntegerAttr>(part);
      return integer ? IntegerAttr::get(constant.getType().getElementType(),
                                        integer.getValue())
                     : part;
    };
    constant.setValueAttr(
        ArrayAttr::get(constant.getContext(),
                       llvm::map_to_vector(constant.getValue(), retype)));
  });
  module.walk([](Operation *op) {
    if (isa<tensor::BitcastOp, UnrealizedConversionCastOp>(op) &&
        op->getOperandTypes() == op->getResultTypes()) {
      op->replaceAllUsesWith(op->getOperands());
      op->erase();
    }
  });
}
