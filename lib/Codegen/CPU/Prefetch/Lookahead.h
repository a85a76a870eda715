//===- Lookahead.h - Addresses of later iterations --------------*- C++ -*-===//

#ifndef TWEEZE_LIB_CODEGEN_CPU_PREFETCH_LOOKAHEAD_H
#define TWEEZE_LIB_CODEGEN_CPU_PREFETCH_LOOKAHEAD_H

#include "Codegen/BodyEmitter.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::tweeze {

bool mayRead(Operation *op);
bool usesAny(Operation *op, ValueRange values);

/// Returns whether `op` can run for any iteration of `scope` at any time, as it
/// uses none of the `carried` values, and is quick.
bool isRepeatable(Operation *op, Operation *scope, ValueRange carried);

/// Computes `values` of `scope` again. `mapping` holds what is done already.
Values repeat(ScalarBuilder &b, ValueRange values, Operation *scope,
              IRMapping &mapping, ArrayRef<Value> coordinates = {});

/// A prefetch of a wild address does nothing, so it needs no check.
void prefetch(ScalarBuilder &b, Value buffer, ValueRange indices);

/// Prefetches a stream of which `count` elements from `start` on are being
/// read. The buffer has rank 1.
void prefetchStream(ScalarBuilder &b, Value buffer, Value start, int64_t count);

/// Prefetches what follows the current element of each data output. A store
/// that misses the cache holds up the reads behind it.
void prefetchOutputs(ScalarBuilder &b, const KernelInfo &kernel,
                     const BodyEmitter &body);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_CPU_PREFETCH_LOOKAHEAD_H
