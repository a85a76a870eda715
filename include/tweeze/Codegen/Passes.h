//===- Passes.h - From linalg on buffers to LLVM ----------------*- C++ -*-===//
//
// Private to Tweeze: this interface may change in any release.
//
// Each function that was public ends up behind an entry point
//
//   void name(const uint64_t *arguments, uint64_t *results, int64_t *status);
//
// to be called inside a runtime::CallScope. Arguments and results are laid out
// in 8-byte slots, with each number or pointer at the start of its own:
//
//   a number:          itself
//   a complex number:  its real part, its imaginary part
//   a tensor:          base, data, offset, its extents, its strides
//   a string tensor:   the tensors begins, ends and bytes
//
// Compiled code never reads or frees through an argument's `base`, but hands it
// on to the results that borrow from the argument. The `base` of any other
// result is a buffer of the CallScope, or else the result is a constant.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_CODEGEN_PASSES_H
#define TWEEZE_CODEGEN_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::tweeze {

/// On a function `(begin, end, itemCost, ...)`: it does the items [begin, end)
/// of a loop, and may be called for several such ranges at once.
constexpr StringLiteral kTaskAttrName = "tweeze.task";

/// On the declaration of a runtime function: it may interrupt the call.
constexpr StringLiteral kMayInterruptAttrName = "tweeze.may_interrupt";

/// On a module with entry points: how many i64 their `status` must hold.
constexpr StringLiteral kStatusSizeAttrName = "tweeze.status_size";

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "tweeze/Codegen/Passes.h.inc"

} // namespace mlir::tweeze

#endif // TWEEZE_CODEGEN_PASSES_H
