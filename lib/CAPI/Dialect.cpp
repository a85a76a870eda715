//===- Dialect.cpp - C API for the dialect and its passes -----------------===//

#include "tweeze-c/Dialect.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Registration.h"
#include "tweeze/Dialect/IR/Tweeze.h"
#include "tweeze/InitAll.h"

using namespace mlir::tweeze;

MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(Tweeze, tweeze, TweezeDialect)

void tweezeRegisterDialects(MlirDialectRegistry registry) {
  registerDialects(*unwrap(registry));
}

void tweezeRegisterPasses() { registerPasses(); }

MlirType tweezeStringTypeGet(MlirContext context) {
  unwrap(context)->loadDialect<TweezeDialect>();
  return wrap(StringType::get(unwrap(context)));
}

bool tweezeTypeIsAString(MlirType type) {
  return llvm::isa<StringType>(unwrap(type));
}
