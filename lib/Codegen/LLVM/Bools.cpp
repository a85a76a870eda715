//===- Bools.cpp - Bools in memory ----------------------------------------===//

#include "Codegen/LLVM/Bools.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

void tweeze::accessBoolsAsBytes(Operation *root) {
  root->walk([](LLVM::LoadOp load) {
    if (!load.getType().isInteger(1))
      return;
    ImplicitLocOpBuilder b(load.getLoc(), load->getContext());
    b.setInsertionPointAfter(load);
    Value byte = load.getResult();
    byte.setType(b.getI8Type());
    auto isTrue =
        LLVM::ICmpOp::create(b, LLVM::ICmpPredicate::ne, byte,
                             LLVM::ConstantOp::create(b, b.getI8Type(), 0));
    byte.replaceAllUsesExcept(isTrue, isTrue);
  });
  root->walk([](LLVM::StoreOp store) {
    if (!store.getValue().getType().isInteger(1))
      return;
    ImplicitLocOpBuilder b(store.getLoc(), store);
    store.getValueMutable().assign(
        LLVM::ZExtOp::create(b, b.getI8Type(), store.getValue()));
  });
}
