//===- LookupLowering.cpp - Lowering of lookups ---------------------------===//

#include "Conversion/TweezeToLinalg/OpLowering.h"
#include "Emit/HashTable.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::tweeze;

/// Returns the outermost loop around `op` in which `values` do not change, or
/// else `op`.
static Operation *findInvariantScope(Operation *op, ArrayRef<Value> values) {
  Operation *scope = op;
  for (Operation *parent = op->getParentOp();
       parent && llvm::none_of(values,
                               [&](Value value) {
                                 return parent->isAncestor(
                                     value.getParentBlock()->getParentOp());
                               });
       parent = parent->getParentOp())
    if (isa<LoopLikeOpInterface>(parent))
      scope = parent;
  return scope;
}

template <typename OpT>
static Replacements lowerSearch(OpLowering &b, OpT op, Operands<OpT> operands,
                                const HashTable &table) {
  Strings input = Strings::fromParts(operands.getInput());
  TensorBuilder::Domain domain =
      b.requireResultShape(op.getResult(), b.getExtents(input.begins));
  Value fallback =
      op.getDefaultValue() ? b.getNumbers(operands.getDefaultValue()) : nullptr;
  return {{table.find(b, input, domain, fallback)}};
}

static Replacements lowerLookup(OpLowering &b, LookupOp op,
                                Operands<LookupOp> operands) {
  Strings keys = Strings::fromParts(operands.getKeys());
  b.setInsertionPoint(findInvariantScope(op, keys.getParts()));
  HashTable table = HashTable::build(b, keys);
  b.setInsertionPoint(op);
  return lowerSearch(b, op, operands, table);
}

static Replacements lowerBuildTable(OpLowering &b, BuildTableOp,
                                    Operands<BuildTableOp> operands) {
  HashTable table = HashTable::build(b, Strings::fromParts(operands.getKeys()));
  return {{table.slots}, {table.spans}, {table.bytes}};
}

static Replacements lowerProbeTable(OpLowering &b, ProbeTableOp op,
                                    Operands<ProbeTableOp> operands) {
  return lowerSearch(b, op, operands,
                     {b.getNumbers(operands.getSlots()),
                      b.getNumbers(operands.getSpans()),
                      b.getNumbers(operands.getBytes())});
}

void tweeze::addLookupLowerings(LoweringSet &lowerings) {
  lowerings.add(lowerBuildTable);
  lowerings.add(lowerLookup);
  lowerings.add(lowerProbeTable);
}
