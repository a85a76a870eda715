//===- ConcatLowering.cpp - Lowering of concat ----------------------------===//

#include "Conversion/TweezeToLinalg/Scan/Scan.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tweeze;

namespace {
/// The inputs, as they lie side by side in the result.
class Pieces {
public:
  /// Checks J3 and J4 on a tensor of each input's shape.
  Pieces(OpLowering &b, ConcatOp op, ArrayRef<Value> shaped);

  const TensorBuilder::Domain &getDomain() const { return domain; }

  using Visit = function_ref<Values(size_t piece, ArrayRef<Value> at)>;

  /// Builds `visit` for each input. Only the one that holds the result's
  /// element `at` runs, with that element's coordinates in it.
  Values locate(ArrayRef<Value> at, Visit visit) {
    return search(0, starts.size(), at, visit);
  }

private:
  Values search(size_t begin, size_t end, ArrayRef<Value> at, Visit visit);

  OpLowering &b;
  size_t axis;
  Values starts;
  TensorBuilder::Domain domain;
};
} // namespace

Pieces::Pieces(OpLowering &b, ConcatOp op, ArrayRef<Value> shaped)
    : b(b), axis(op.getAxis()) {
  Values extents = b.getExtents(shaped.front());
  Value total = b.index(0);
  Values fits;
  for (auto [i, tensor] : llvm::enumerate(shaped)) {
    Values found = b.getExtents(tensor);
    extents[axis] = found[axis];
    b.requireEqual(found, extents,
                   "input " + Twine(i) +
                       " has shape [{values}], but expected [{bound}]");
    starts.push_back(total);
    total = b.add(total, found[axis]);
    fits.push_back(b.le(0, total));
  }
  // No allocation would notice if the result is empty or is fused away.
  b.require(b.all(fits), FailureKind::InvalidShape,
            "the sum of the extents overflows 64 bits", {});
  extents[axis] = total;
  b.requireCountable(extents);
  domain = b.requireResultShape(op.getResult(), extents);
}

Values Pieces::search(size_t begin, size_t end, ArrayRef<Value> at,
                      Visit visit) {
  if (end - begin == 1) {
    Values own(at);
    own[axis] = b.sub(at[axis], starts[begin]);
    return visit(begin, own);
  }
  size_t middle = (begin + end) / 2;
  return b.chooseExactly(
      b.lt(at[axis], starts[middle]),
      [&] { return search(begin, middle, at, visit); },
      [&] { return search(middle, end, at, visit); });
}

/// Copies the strings, since a tensor has only one buffer of bytes.
static Strings copyStrings(OpLowering &b, Pieces &pieces,
                           ArrayRef<Strings> inputs) {
  const TensorBuilder::Domain &domain = pieces.getDomain();
  // An empty result has no row to divide, but the divisor may be a constant.
  Values divisors = llvm::map_to_vector(
      domain.extents, [&](Value extent) { return b.max(extent, 1); });
  auto locate = [&](Value row, Pieces::Visit visit) {
    return pieces.locate(b.delinearize(row, divisors), visit);
  };
  Scan scan(b, b.product(domain.extents), [&](Value row) {
    return locate(row, [&](size_t piece, ArrayRef<Value> at) {
      Span span = inputs[piece].read(b, at);
      return Values{b.sub(span.end, span.begin)};
    })[0];
  });
  auto copyRow = [&](Value row, Value start, Value size, Value bytes) {
    return locate(row, [&](size_t piece, ArrayRef<Value> at) {
      Span span = inputs[piece].read(b, at).convert(b, b.getIndexType());
      // The span is read again, and may be in memory that has changed.
      Value count = b.min(size, b.sub(span.end, span.begin));
      return b.forRange(0, count, 1, bytes, [&](Value i, ValueRange soFar) {
        Value byte = b.read(inputs[piece].bytes, b.add(span.begin, i));
        return Values{b.write(byte, soFar[0], b.add(start, i))};
      });
    })[0];
  };
  Scan::Filled packed = scan.fillRows(b.getI64Type(), b.getI8Type(), copyRow);
  return Strings::map(b, domain, packed.items, [&](ArrayRef<Value> at) {
    Value row = b.linearize(at, domain.extents);
    return Span{b.read(packed.offsets, row),
                b.read(packed.offsets, b.add(row, 1))};
  });
}

static Strings concatStrings(OpLowering &b, ConcatOp op,
                             ArrayRef<Strings> inputs) {
  Pieces pieces(b, op,
                llvm::map_to_vector(inputs, std::mem_fn(&Strings::begins)));
  // J5.
  if (!llvm::all_equal(llvm::map_range(inputs, std::mem_fn(&Strings::bytes))))
    return copyStrings(b, pieces, inputs);
  auto pick = [&](ArrayRef<Value> at) {
    Values span = pieces.locate(at, [&](size_t piece, ArrayRef<Value> own) {
      auto [begin, end] = inputs[piece].read(b, own);
      return Values{begin, end};
    });
    return Span{span[0], span[1]};
  };
  return Strings::map(b, pieces.getDomain(), inputs.front().bytes, pick);
}

static Replacements lowerConcat(OpLowering &b, ConcatOp op,
                                Operands<ConcatOp> operands) {
  if (isStringTensor(op.getType())) {
    auto inputs = llvm::map_to_vector(operands.getInputs(), Strings::fromParts);
    return {concatStrings(b, op, inputs).getParts()};
  }
  Values inputs = llvm::map_to_vector(
      operands.getInputs(), [&](ValueRange x) { return b.getNumbers(x); });
  Pieces pieces(b, op, inputs);
  auto pick = [&](ArrayRef<Value> at) {
    return pieces.locate(at, [&](size_t piece, ArrayRef<Value> own) {
      return Values{b.read(inputs[piece], own)};
    });
  };
  return {
      b.map(pieces.getDomain(), getElementTypeOrSelf(inputs.front()), pick)};
}

void tweeze::addConcatLowerings(LoweringSet &lowerings) {
  lowerings.add(lowerConcat);
}
