//===- Tweeze.h - The Tweeze dialect ----------------------------*- C++ -*-===//

#ifndef TWEEZE_DIALECT_IR_TWEEZE_H
#define TWEEZE_DIALECT_IR_TWEEZE_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "tweeze/Dialect/IR/IndexingLayout.h"

namespace mlir::tweeze {

/// What an op that can fail writes to.
struct FailureResource : SideEffects::Resource::Base<FailureResource> {
  StringRef getName() final { return "tweeze.failure"; }
};

/// Marks an op whose results' dynamic extents may come from the elements of its
/// operands, and not only from their shapes.
template <typename OpT>
struct DataDependentShape : OpTrait::TraitBase<OpT, DataDependentShape> {};

/// Returns whether `type` is a ranked tensor of `!tweeze.string`.
bool isStringTensor(Type type);

} // namespace mlir::tweeze

#include "tweeze/Dialect/IR/TweezeDialect.h.inc"
#include "tweeze/Dialect/IR/TweezeEnums.h.inc"
#include "tweeze/Dialect/IR/TweezeInterfaces.h.inc"

#define GET_ATTRDEF_CLASSES
#include "tweeze/Dialect/IR/TweezeAttrs.h.inc"

#define GET_TYPEDEF_CLASSES
#include "tweeze/Dialect/IR/TweezeTypes.h.inc"

#define GET_OP_CLASSES
#include "tweeze/Dialect/IR/TweezeOps.h.inc"

#endif // TWEEZE_DIALECT_IR_TWEEZE_H
