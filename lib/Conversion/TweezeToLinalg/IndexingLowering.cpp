//===- IndexingLowering.cpp - Lowering of ops that take index tuples ------===//

#include "Conversion/TweezeToLinalg/OpLowering.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tweeze;

namespace {
/// The index tuples of one op, and its rule for those that are out of bounds.
class Tuples {
public:
  /// A tuple as coordinates in the table, which may be used only if valid.
  struct Resolved {
    Values coordinates;
    Value isValid;
  };

  Tuples(OpLowering &b, ValueRange operand, IndexingLayout layout,
         OutOfBounds mode, StringRef tableName, Values tableExtents)
      : b(b), isUnsigned(getElementTypeOrSelf(operand[0]).isUnsignedInteger()),
        indices(b.getNumbers(operand)), extents(b.getExtents(indices)),
        layout(layout), mode(mode), tableName(tableName),
        tableExtents(std::move(tableExtents)) {
    if (mode == OutOfBounds::Default)
      this->mode = b.getOptions().target == Target::Gpu ? OutOfBounds::Zero
                                                        : OutOfBounds::Error;
  }

  OutOfBounds getMode() const { return mode; }
  Values getSlicesExtents() const {
    return layout.getSlicesShape<Value>(tableExtents, extents);
  }

  /// Checks G2 and G5.
  void requireShapes() {
    b.requireEqual(extents.back(), b.index(layout.depth),
                   "the last extent of indices is {values}, but the ranks need "
                   "{bound}");
    b.requireEqual(layout.getBatch<Value>(extents),
                   layout.getBatch<Value>(tableExtents),
                   "the batch of indices has shape [{values}], but that of " +
                       tableName + " has [{bound}]");
  }

  /// Checks G6.
  void requireInBounds() {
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

  /// Applies the `out_of_bounds` rule to the tuple at `at`.
  Resolved resolve(ArrayRef<Value> at) {
    Values coordinates = read(at);
    Values inBounds;
    for (auto [coordinate, extent] :
         llvm::zip_equal(coordinates, layout.getIndexed<Value>(tableExtents))) {
      if (mode == OutOfBounds::Clamp) {
        coordinate = b.minUnsigned(
            isUnsigned ? coordinate : b.max(coordinate, 0), b.sub(extent, 1));
        inBounds.push_back(b.ne(extent, 0));
        continue;
      }
      if (mode == OutOfBounds::Wrap && !isUnsigned) {
        Value isNegative = b.lt(coordinate, 0);
        coordinate =
            b.select(isNegative, b.add(coordinate, extent), coordinate);
      }
      // As unsigned, a negative coordinate is larger than any extent.
      inBounds.push_back(b.ltUnsigned(coordinate, extent));
    }
    return {coordinates, b.all(inBounds)};
  }

private:
  /// Returns the tuple at `at`, in i64.
  Values read(ArrayRef<Value> at) {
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

  OpLowering &b;
  bool isUnsigned;
  Value indices;
  Values extents;
  IndexingLayout layout;
  OutOfBounds mode;
  StringRef tableName;
  Values tableExtents;
};
} // namespace

/// Reads the same element of each of `tables`, or gives zeros.
static Values readOrZero(OpLowering &b, Value isValid, ArrayRef<Value> tables,
                         ArrayRef<Value> at) {
  // To choose between narrow floats, a CPU may widen and round them again,
  // which loses subnormals and the payloads of NaNs. So these go as integers.
  Type type = getElementTypeOrSelf(tables.front());
  Type carrier = type;
  if (isa<FloatType>(type) && type.getIntOrFloatBitWidth() < 32)
    carrier = b.getIntegerType(type.getIntOrFloatBitWidth());
  auto bitcast = [&](Value x, Type to) -> Value {
    return type == carrier ? x : arith::BitcastOp::create(b, to, x);
  };

  Values elements = b.ifElse(
      isValid,
      [&] {
        return llvm::map_to_vector(tables, [&](Value table) {
          return bitcast(b.read(table, at), carrier);
        });
      },
      [&] { return Values(tables.size(), b.zero(carrier)); });
  return llvm::map_to_vector(elements,
                             [&](Value x) { return bitcast(x, type); });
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

void tweeze::addIndexingLowerings(LoweringSet &lowerings) {
  lowerings.add(lowerGatherNd);
}
