//===- TileInsertion.h - Tiles of strings that share bytes ------*- C++ -*-===//

#ifndef TWEEZE_LIB_CONVERSION_TWEEZETOLINALG_TILEINSERTION_H
#define TWEEZE_LIB_CONVERSION_TWEEZETOLINALG_TILEINSERTION_H

#include "mlir/IR/Operation.h"

namespace mlir::tweeze {

/// Returns whether `op` is a `tensor.insert_slice` whose source has the same
/// bytes as every string of its destination that is not empty.
bool isTileInsertion(Operation *op);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CONVERSION_TWEEZETOLINALG_TILEINSERTION_H
