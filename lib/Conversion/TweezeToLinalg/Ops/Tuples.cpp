//===- Tuples.cpp - Index tuples and their bounds -------------------------===//

#include "Conversion/TweezeToLinalg/Ops/Tuples.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tweeze;

Tuples::Tuples(OpLowering &b, ValueRange operand, IndexingLayout layout,
               OutOfBounds mode, StringRef tableName, Values tableExtents)
    : b(b), isUnsigned(getElementTypeOrSelf(operand[0]).isUnsignedInteger()),
      indices(b.getNumbers(operand)), extents(b.getExtents(indices)),
      layout(layout), mode(mode), tableName(tableName),
      tableExtents(std::move(tableExtents)) {
  if (mode == OutOfBounds::Default)
    this->mode = b.getOptions().target == Target::Gpu ? OutOfBounds::Zero
                                                      : OutOfBounds::Error;
}

void Tuples::requireShapes() {
  b.requireEqual(extents.back(), b.index(layout.depth),
                 "the last extent of indices is {values}, but the ranks need "
                 "{bound}");
  b.requireEqual(layout.getBatch<Value>(extents),
                 layout.getBatch<Value>(tableExtents),
                 "the batch of indices has shape [{values}], but that of " +
                     tableName + " has [{bound}]");
}

void Tuples::requireInBounds() {
  b.requireEach(
      layout.getTuple<Value>(extents), FailureKind::OutOfRange,
      Twine(layout.tupleRank == 0 ? "indices" : "indices[{at}]") +
          (isUnsigned ? " = [{uvalues}]" : " = [{values}]") + " is outside " +
          tableName + " shape [{bound}]" +
          (layout.batchRank == 0
               ? ""
               : " with batch_dims " + std::to_string(layout.batchRank)),
      [&](ArrayRef<Value> at) { return resolve(at).isValid; },
      [&](ArrayRef<Value> at) {
        return OpLowering::Offence{read(at), tableExtents};
      });
}

Tuples::Resolved Tuples::resolve(ArrayRef<Value> at) {
  Values coordinates = read(at);
  Values inBounds;
  for (auto [coordinate, extent] :
       llvm::zip_equal(coordinates, layout.getIndexed<Value>(tableExtents))) {
    if (mode == OutOfBounds::Clamp) {
      coordinate = b.minUnsigned(isUnsigned ? coordinate : b.max(coordinate, 0),
                                 b.sub(extent, 1));
      inBounds.push_back(b.ne(extent, 0));
      continue;
    }
    if (mode == OutOfBounds::Wrap && !isUnsigned) {
      Value isNegative = b.lt(coordinate, 0);
      coordinate = b.select(isNegative, b.add(coordinate, extent), coordinate);
    }
    // As unsigned, a negative coordinate is larger than any extent.
    inBounds.push_back(b.ltUnsigned(coordinate, extent));
  }
  return {coordinates, b.all(inBounds)};
}

Values Tuples::read(ArrayRef<Value> at) {
  Values tuple;
  for (int64_t i : llvm::seq(layout.depth)) {
    Values where(at);
    where.push_back(b.index(i));
    Value raw = b.read(indices, where);
    tuple.push_back(isUnsigned ? b.convertUnsigned(raw, b.getI64Type())
                               : b.i64(raw));
  }
  return tuple;
}
