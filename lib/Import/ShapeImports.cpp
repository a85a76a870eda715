//===- ShapeImports.cpp - TensorFlow's ops that move elements -------------===//

#include "Dialect/IR/Shapes.h"
#include "Import/OpImport.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tweeze;

static int64_t getRank(Value tensor) {
  return static_cast<int64_t>(getShape(tensor).size());
}

static Value importIdentity(OpImport &b) { return b.operands[0]; }

static Value importShape(OpImport &b) {
  Type type = b.getResultType().getElementType();
  if (!type.isSignlessInteger() || type.isInteger(0))
    return b.decline("its result does not hold integers");
  Values shape = b.getExtents(b.operands[0]);
  Values extents =
      llvm::map_to_vector(shape, [&](Value x) { return b.convert(x, type); });
  if (type.getIntOrFloatBitWidth() < 64) {
    Value limit = b.index(llvm::maxIntN(type.getIntOrFloatBitWidth()));
    Values fits =
        llvm::map_to_vector(shape, [&](Value x) { return b.le(x, limit); });
    b.requireShape(b.all(fits),
                   "shape [{values}] has an extent above {bound}, the most "
                   "that the result's type holds",
                   shape, limit);
  }
  return tensor::FromElementsOp::create(
      b, RankedTensorType::get(getRank(b.operands[0]), type), extents);
}

/// Returns the extents that a tensor holds.
static std::optional<Values> readShape(OpImport &b, Value shape) {
  if (auto known = OpImport::getIntegers(shape); known && getRank(shape) <= 1)
    return llvm::map_to_vector(*known, [&](int64_t x) { return b.index(x); });
  auto type = cast<RankedTensorType>(shape.getType());
  if (type.getRank() != 1 || !type.hasStaticShape() ||
      !type.getElementType().isSignlessInteger()) {
    b.decline("the rank of its result is not static");
    return std::nullopt;
  }
  if (type.getDimSize(0) > OpImport::kMaxIntegers) {
    b.decline("it has a shape of " + Twine(type.getDimSize(0)) + " extents");
    return std::nullopt;
  }
  return llvm::map_to_vector(llvm::seq(type.getDimSize(0)), [&](int64_t i) {
    return b.index(b.read(shape, b.index(i)));
  });
}

static Value importReshape(OpImport &b) {
  std::optional<Values> wanted = readShape(b, b.operands[1]);
  if (!wanted)
    return nullptr;
  Values old = b.getExtents(b.operands[0]);
  Value size = b.i64(b.product(old));

  // One extent may be -1, and then takes what the others leave. If one of them
  // is 0, TensorFlow works that out without the zeros of either shape.
  Value known = b.i64(1);
  Value numOpen = b.i64(0);
  Value hasZero = b.boolean(false);
  Values fits;
  for (Value extent : *wanted) {
    known = b.mulSaturating(known, b.max(b.i64(extent), 1));
    numOpen =
        b.add(numOpen, b.convertUnsigned(b.eq(extent, -1), b.getI64Type()));
    hasZero = b.bitOr(hasZero, b.eq(extent, 0));
    fits.push_back(b.le(-1, extent));
  }
  Value whole = b.i64(1);
  for (Value extent : old)
    whole = b.mulSaturating(whole, b.max(b.i64(extent), 1));
  Value rest = b.select(b.eq(numOpen, 0), b.i64(1),
                        b.divUnsigned(b.select(hasZero, whole, size), known));
  fits.append({b.le(numOpen, 1), b.le(0, rest),
               b.eq(size, b.select(hasZero, 0, b.mulSaturating(known, rest)))});
  b.requireShape(b.all(fits), "shape [{bound}] cannot become [{values}]",
                 *wanted, old);

  Values extents = llvm::map_to_vector(*wanted, [&](Value extent) {
    return b.select(b.eq(extent, -1), b.index(rest), extent);
  });
  return b.reshape(b.operands[0], OpImport::getDomain(extents));
}

static Value insertUnitDimension(OpImport &b, Value tensor, int64_t axis) {
  Values extents = b.getExtents(tensor);
  extents.insert(extents.begin() + axis, b.index(1));
  return b.rearrange(tensor, OpImport::getDomain(extents),
                     [&](ArrayRef<Value> at) {
                       Values from(at);
                       from.erase(from.begin() + axis);
                       return from;
                     });
}

static Value importExpandDims(OpImport &b) {
  auto axis = OpImport::getAxis(b.operands[1], getRank(b.operands[0]) + 1);
  if (!axis)
    return b.decline("its axis is not a constant within the rank");
  return insertUnitDimension(b, b.operands[0], *axis);
}

static Value importSqueeze(OpImport &b) {
  ArrayRef<int64_t> shape = getShape(b.operands[0]);
  auto listed = dyn_cast_if_present<ArrayAttr>(b.getAttr("squeeze_dims"));
  SmallVector<bool> isDropped(shape.size());
  if (!listed || listed.empty()) {
    if (ShapedType::isDynamicShape(shape))
      return b.decline("the rank of its result is not static");
    llvm::transform(shape, isDropped.begin(), [](int64_t x) { return x == 1; });
  } else {
    for (Attribute dim : listed) {
      std::optional<int64_t> axis = getConstantIntValue(dim);
      if (!axis || !(axis = OpImport::getAxis(*axis, getRank(b.operands[0]))))
        return b.decline("an axis is outside the rank");
      isDropped[*axis] = true;
    }
  }

  Values old = b.getExtents(b.operands[0]);
  Values kept;
  for (auto [extent, drop] : llvm::zip_equal(old, isDropped)) {
    if (drop)
      b.requireShape(b.eq(extent, 1),
                     "cannot drop an extent of {values} from shape [{bound}]",
                     extent, old);
    else
      kept.push_back(extent);
  }
  return b.reshape(b.operands[0], OpImport::getDomain(kept));
}

static Value concat(OpImport &b, ArrayRef<Value> pieces, int64_t axis) {
  if (pieces.size() == 1)
    return pieces.front();
  ConcatOp::Properties properties{b.getI64IntegerAttr(axis)};
  SmallVector<Type, 1> types;
  if (failed(ConcatOp::inferReturnTypes(
          b.getContext(), std::nullopt,
          ConcatOp::Adaptor(pieces, nullptr, properties), types)))
    return b.decline("its operands differ in shape or element type");
  return ConcatOp::create(b, types.front(), pieces, axis);
}

/// Returns whether the attribute N, if there is one, says `count`.
static bool hasCount(OpImport &b, size_t count) {
  if (!b.getAttr("N") || b.getInteger("N") == static_cast<int64_t>(count))
    return true;
  b.decline("N is not the number of its tensors");
  return false;
}

static Value importConcat(OpImport &b) {
  if (!hasCount(b, b.operands.size() - 1))
    return nullptr;
  auto axis = OpImport::getAxis(b.operands.back(), getRank(b.operands[0]));
  if (!axis || b.operands.size() < 2)
    return b.decline("its axis is not a constant within the rank");
  return concat(b, ArrayRef(b.operands).drop_back(), *axis);
}

static Value importPack(OpImport &b) {
  if (!hasCount(b, b.operands.size()))
    return nullptr;
  int64_t rank = getRank(b.operands[0]);
  auto axis = OpImport::getAxis(b.getInteger("axis"), rank + 1);
  if (!axis ||
      llvm::any_of(b.operands, [&](Value x) { return getRank(x) != rank; }))
    return b.decline("its axis and the ranks of its operands do not agree");
  Values pieces = llvm::map_to_vector(
      b.operands, [&](Value x) { return insertUnitDimension(b, x, *axis); });
  return concat(b, pieces, *axis);
}

static Value importFill(OpImport &b) {
  std::optional<Values> extents = readShape(b, b.operands[0]);
  if (!extents)
    return nullptr;
  if (getRank(b.operands[1]) != 0)
    return b.decline("its value is not a scalar");
  b.requireShape(
      b.all(llvm::map_to_vector(*extents, [&](Value x) { return b.le(0, x); })),
      "shape [{values}] has a negative extent", *extents, {});
  return b.rearrange(b.operands[1], OpImport::getDomain(*extents),
                     [](ArrayRef<Value>) { return Values(); });
}

namespace {
/// The elements `first + i * step` of one dimension.
struct Stride {
  Value first;
  int64_t step;
  /// The dimension of the result that gives `i`, if there is one.
  std::optional<size_t> resultDim;
};
} // namespace

/// Applies Python's rules to `begin:end:step`. A null bound is an open one.
/// Returns the first element and the count.
static std::pair<Value, Value> resolveRange(OpImport &b, Value begin, Value end,
                                            int64_t step, Value extent) {
  Value low = b.index(step > 0 ? 0 : -1);
  Value high = b.add(extent, low);
  auto resolve = [&](Value x, Value open) {
    return x ? b.clamp(b.select(b.lt(x, 0), b.add(x, extent), x), low, high)
             : open;
  };
  Value first = resolve(begin, step > 0 ? low : high);
  Value last = resolve(end, step > 0 ? high : low);
  Value distance = step > 0 ? b.sub(last, first) : b.sub(first, last);
  return {first, b.ceilDiv(b.max(distance, 0),
                           step > 0 ? b.index(step) : b.sub(0, b.index(step)))};
}

static Value importStridedSlice(OpImport &b) {
  std::optional<Values> begins = readShape(b, b.operands[1]);
  std::optional<Values> ends = readShape(b, b.operands[2]);
  auto steps = OpImport::getIntegers(b.operands[3]);
  if (!begins || !ends || !steps || begins->size() != steps->size() ||
      ends->size() != steps->size() || steps->size() > 64 ||
      llvm::is_contained(*steps, 0))
    return b.decline("its strides are not one nonzero constant for each bound");
  auto has = [&](StringRef mask, size_t i) {
    return (static_cast<uint64_t>(b.getInteger(mask)) >> i & 1) != 0;
  };
  Values old = b.getExtents(b.operands[0]);
  size_t numNamed = llvm::count_if(llvm::seq(steps->size()), [&](size_t i) {
    return !has("ellipsis_mask", i) && !has("new_axis_mask", i);
  });
  if (numNamed > old.size() ||
      llvm::popcount<uint64_t>(b.getInteger("ellipsis_mask")) > 1)
    return b.decline("it names more dimensions than there are");

  SmallVector<Stride> strides;
  Values extents;
  auto keepWhole = [&](size_t count) {
    for (; count > 0; --count) {
      extents.push_back(old[strides.size()]);
      strides.push_back({b.index(0), 1, extents.size() - 1});
    }
  };
  for (auto [i, begin, end, step] : llvm::enumerate(*begins, *ends, *steps)) {
    if (has("ellipsis_mask", i)) {
      keepWhole(old.size() - numNamed);
    } else if (has("new_axis_mask", i)) {
      extents.push_back(b.index(1));
    } else if (has("shrink_axis_mask", i)) {
      if (step < 0)
        return b.decline("a single index has a negative stride");
      Value extent = old[strides.size()];
      Value at = b.select(b.lt(begin, 0), b.add(begin, extent), begin);
      b.requireShape(b.ltUnsigned(at, extent),
                     "index {values} is outside extent {bound}", begin, extent);
      strides.push_back({at, 0, std::nullopt});
    } else {
      auto [first, count] = resolveRange(
          b, has("begin_mask", i) ? Value() : begin,
          has("end_mask", i) ? Value() : end, step, old[strides.size()]);
      strides.push_back({first, step, extents.size()});
      extents.push_back(count);
    }
  }
  keepWhole(old.size() - strides.size());

  return b.rearrange(
      b.operands[0], OpImport::getDomain(extents), [&](ArrayRef<Value> at) {
        return llvm::map_to_vector(strides, [&](const Stride &stride) {
          return stride.resultDim
                     ? b.add(stride.first,
                             b.mul(at[*stride.resultDim], stride.step))
                     : stride.first;
        });
      });
}

void tweeze::addShapeImports(Importers &importers) {
  using Kind = KnownAttr::Kind;
  auto add = [&](StringRef name, int numOperands, Value (*build)(OpImport &),
                 ArrayRef<KnownAttr> attrs = {}) {
    importers[name] = {numOperands, build, {{"T", Kind::ElementType}}};
    llvm::append_range(importers[name].attrs, attrs);
  };
  add("tf.ConcatV2", Importer::kOneOrMore, importConcat,
      {{"N", Kind::Integer}, {"Tidx", Kind::ElementType}});
  add("tf.ExpandDims", 2, importExpandDims, {{"Tdim", Kind::ElementType}});
  add("tf.Fill", 2, importFill, {{"index_type", Kind::ElementType}});
  add("tf.Identity", 1, importIdentity);
  add("tf.Pack", Importer::kOneOrMore, importPack,
      {{"N", Kind::Integer}, {"axis", Kind::Integer}});
  add("tf.Reshape", 2, importReshape, {{"Tshape", Kind::ElementType}});
  add("tf.Shape", 1, importShape, {{"out_type", Kind::ElementType}});
  add("tf.Squeeze", 1, importSqueeze, {{"squeeze_dims", Kind::Integers}});
  add("tf.StopGradient", 1, importIdentity);
  add("tf.StridedSlice", 4, importStridedSlice,
      {{"Index", Kind::ElementType},
       {"begin_mask", Kind::Integer},
       {"ellipsis_mask", Kind::Integer},
       {"end_mask", Kind::Integer},
       {"new_axis_mask", Kind::Integer},
       {"shrink_axis_mask", Kind::Integer}});
}
