//===- CheckOps.cpp - Checks that a program states ------------------------===//

#include "mlir/IR/Matchers.h"
#include "tweeze/Dialect/IR/Tweeze.h"

using namespace mlir;
using namespace mlir::tweeze;

LogicalResult RequireOp::verify() {
  // Q2.
  if (getMessage().empty())
    return emitOpError("message is empty, but expected some text");
  return success();
}

bool RequireOp::canFail() { return !matchPattern(getCondition(), m_One()); }
