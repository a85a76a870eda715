//===- Signless.h - Erasing the signs of integers ---------------*- C++ -*-===//

#ifndef TWEEZE_LIB_CONVERSION_TWEEZETOLINALG_SIGNLESS_H
#define TWEEZE_LIB_CONVERSION_TWEEZETOLINALG_SIGNLESS_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::tweeze {

/// Makes every unsigned integer type signless.
void eraseSignedness(ModuleOp module);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CONVERSION_TWEEZETOLINALG_SIGNLESS_H
