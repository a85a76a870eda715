//===- CheckLowering.cpp - Lowering of a program's own checks -------------===//

#include "Conversion/TweezeToLinalg/OpLowering.h"

using namespace mlir;
using namespace mlir::tweeze;

FailureKind tweeze::getFailureKind(Requirement kind) {
  switch (kind) {
  case Requirement::OutOfRange:
    return FailureKind::OutOfRange;
  case Requirement::InvalidShape:
    return FailureKind::InvalidShape;
  case Requirement::Overflow:
    return FailureKind::Overflow;
  case Requirement::InvalidValue:
    return FailureKind::InvalidValue;
  }
  llvm_unreachable("unknown requirement");
}

static Replacements lowerRequire(OpLowering &b, RequireOp op,
                                 Operands<RequireOp> operands) {
  auto join = [](ArrayRef<ValueRange> list) {
    return llvm::map_to_vector(list, [](ValueRange x) { return x.front(); });
  };
  OpLowering::Offence offence{join(operands.getValues()),
                              join(operands.getBound())};
  FailureKind kind = getFailureKind(op.getKind());
  Value condition = operands.getCondition().front();
  if (isa<TensorType>(condition.getType()))
    b.requireEach(
        b.getExtents(condition), kind, op.getMessage(),
        [&](ArrayRef<Value> at) { return b.read(condition, at); },
        [&](ArrayRef<Value>) { return offence; });
  else
    b.require(condition, kind, op.getMessage(), offence);
  return {};
}

void tweeze::addCheckLowerings(LoweringSet &lowerings) {
  lowerings.add(lowerRequire);
}
