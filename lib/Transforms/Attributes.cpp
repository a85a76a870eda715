//===- Attributes.cpp - Attributes meant for other compilers --------------===//

#include "Transforms/Attributes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

using namespace mlir;

static DictionaryAttr keepOwn(DictionaryAttr attrs) {
  return DictionaryAttr::get(
      attrs.getContext(),
      llvm::filter_to_vector(attrs, [](NamedAttribute attr) {
        return attr.getName().getValue().starts_with("tweeze.");
      }));
}

static void dropDiscardable(Operation *op) {
  op->setDiscardableAttrs(keepOwn(op->getDiscardableAttrDictionary()));
}

LogicalResult tweeze::dropForeignAttributes(ModuleOp module) {
  uint64_t width =
      DataLayout(module).getTypeSizeInBits(IndexType::get(module.getContext()));
  if (width != 64)
    return emitError(module.getLoc(), "the data layout gives index ")
           << width << " bits, but Tweeze compiles it with 64";
  dropDiscardable(module);

  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isExternal())
      continue;
    dropDiscardable(function);
    SmallVector<DictionaryAttr> arguments;
    function.getAllArgAttrs(arguments);
    function.setAllArgAttrs(llvm::map_to_vector(arguments, keepOwn));
    function.removeResAttrsAttr();
  }
  SymbolTable symbols(module);
  module.walk([&](func::CallOp call) {
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    if (!callee || callee.isExternal())
      return;
    dropDiscardable(call);
    call.removeArgAttrsAttr();
    call.removeResAttrsAttr();
  });
  return success();
}
