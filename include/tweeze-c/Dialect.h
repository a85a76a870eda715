//===- Dialect.h - C API for the dialect and its passes -----------*- C -*-===//

#ifndef TWEEZE_C_DIALECT_H
#define TWEEZE_C_DIALECT_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(Tweeze, tweeze);

/// Adds Tweeze to `registry`, with the upstream dialects and the interfaces
/// that its passes need.
MLIR_CAPI_EXPORTED void tweezeRegisterDialects(MlirDialectRegistry registry);

/// Makes Tweeze's passes and pipelines known to mlirParsePassPipeline.
MLIR_CAPI_EXPORTED void tweezeRegisterPasses(void);

/// Returns `!tweeze.string`, loading the dialect into `context` if need be.
MLIR_CAPI_EXPORTED MlirType tweezeStringTypeGet(MlirContext context);
MLIR_CAPI_EXPORTED bool tweezeTypeIsAString(MlirType type);

#ifdef __cplusplus
}
#endif

#endif // TWEEZE_C_DIALECT_H
