//===- GatherLowering.cpp - Lowering of gather_nd -------------------------===//

#include "Conversion/TweezeToLinalg/Ops/Tuples.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tweeze;

/// Reads the same element of each of `tables`, or gives zeros.
static Values readOrZero(OpLowering &b, Value isValid, ArrayRef<Value> tables,
                         ArrayRef<Value> at) {
  Type type = getElementTypeOrSelf(tables.front());
  return b.chooseExactly(
      isValid,
      [&] {
        return llvm::map_to_vector(
            tables, [&](Value table) { return b.read(table, at); });
      },
      [&] { return Values(tables.size(), b.zero(type)); });
}

/// Builds a check, if the mode can fail, and this kernel:
///
///   result[i..., s...] = valid(i...) ? params[indices[i...], s...] : 0
///
/// For strings it picks the spans, and the empty string is the span [0, 0).
static Replacements lowerGatherNd(OpLowering &b, GatherNdOp op,
                                  Operands<GatherNdOp> operands) {
  std::optional<Strings> strings;
  if (isStringTensor(op.getType()))
    strings = Strings::fromParts(operands.getParams());
  Values tables = strings ? Values{strings->begins, strings->ends}
                          : Values{b.getNumbers(operands.getParams())};
  SmallVector<Type> elementTypes(tables.size(),
                                 getElementTypeOrSelf(tables.front()));

  IndexingLayout layout = op.getLayout();
  Tuples tuples(b, operands.getIndices(), layout, op.getOutOfBounds(), "params",
                b.getExtents(tables.front()));
  tuples.requireShapes();
  TensorBuilder::Domain domain =
      b.requireResultShape(op.getResult(), tuples.getSlicesExtents());
  if (op.canFailOnIndex(tuples.getMode()))
    tuples.requireInBounds();

  Values results = b.map(domain, elementTypes, [&](ArrayRef<Value> at) {
    Tuples::Resolved tuple = tuples.resolve(layout.getTuple(at));
    Values source = layout.getTableCoordinates<Value>(at, tuple.coordinates);
    return readOrZero(b, tuple.isValid, tables, source);
  });
  if (strings)
    return {Strings{results[0], results[1], strings->bytes}.getParts()};
  return {results};
}

void tweeze::addGatherLowerings(LoweringSet &lowerings) {
  lowerings.add(lowerGatherNd);
}
