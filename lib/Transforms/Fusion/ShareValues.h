//===- ShareValues.h - Computing each value once ----------------*- C++ -*-===//

#ifndef TWEEZE_LIB_TRANSFORMS_FUSION_SHAREVALUES_H
#define TWEEZE_LIB_TRANSFORMS_FUSION_SHAREVALUES_H

#include "mlir/IR/Operation.h"

namespace mlir::tweeze {

/// Inside `root`, erases each op that is dead, and replaces each that has no
/// effects by an equal one that runs before it. Returns whether it did either.
bool shareValues(Operation *root);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_TRANSFORMS_FUSION_SHAREVALUES_H
