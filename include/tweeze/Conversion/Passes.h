//===- Passes.h - Conversions out of the dialect ----------------*- C++ -*-===//

#ifndef TWEEZE_CONVERSION_PASSES_H
#define TWEEZE_CONVERSION_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::tweeze {

/// Where lowered code will run.
enum class Target : uint8_t { Cpu, Gpu };

/// How lowered code reports a failure.
enum class OnError : uint8_t { Status, Assert };

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "tweeze/Conversion/Passes.h.inc"

} // namespace mlir::tweeze

#endif // TWEEZE_CONVERSION_PASSES_H
