//===- Broadcasts.h - A kernel for when nothing stretches -------*- C++ -*-===//

#ifndef TWEEZE_LIB_CODEGEN_CPU_NEST_BROADCASTS_H
#define TWEEZE_LIB_CODEGEN_CPU_NEST_BROADCASTS_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlir::tweeze {

/// A read that may be broadcast at run time cannot be a vector load. If that is
/// what keeps `kernel`, on buffers, from vectors, this gives it a copy for the
/// usual case.
///
/// Before:
///   linalg.generic { %x[%isFull ? i : 0] }
/// After:
///   if %isFull { linalg.generic { %x[i] } } else { the same as before }
void separateBroadcasts(linalg::GenericOp kernel);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_CPU_NEST_BROADCASTS_H
