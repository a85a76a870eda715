//===- Speculation.h - Which ops may run when they need not -----*- C++ -*-===//

#ifndef TWEEZE_LIB_SUPPORT_SPECULATION_H
#define TWEEZE_LIB_SUPPORT_SPECULATION_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::tweeze {

/// Returns whether `op` has no effect and cannot trap, whatever its operands.
/// Upstream also calls some divisions pure that may divide by zero.
inline bool isHarmless(Operation *op) {
  auto mayTrap = [](Operation *nested) {
    if (nested->getName().getStringRef() == "math.ipowi")
      return WalkResult::interrupt();
    APInt divisor;
    bool isSafe =
        !isa<arith::FloorDivSIOp, arith::RemSIOp, arith::RemUIOp>(nested) ||
        (matchPattern(nested->getOperand(1), m_ConstantInt(&divisor)) &&
         !divisor.isZero() && !divisor.isAllOnes());
    return isSafe ? WalkResult::advance() : WalkResult::interrupt();
  };
  return isPure(op) && !op->walk(mayTrap).wasInterrupted();
}

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_SUPPORT_SPECULATION_H
