//===- Widener.cpp - A row of a kernel in each lane -----------------------===//

#include "Codegen/CPU/Vector/Widener.h"

#include "Codegen/CPU/Nest/Tasks.h"
#include "Codegen/CPU/Prefetch/Lookahead.h"
#include "Support/Speculation.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tweeze;

/// The hardware gathers nothing narrower.
static constexpr int64_t kWordSize = 4;
/// Beyond this, shuffling takes longer than it saves.
static constexpr int64_t kMaxStride = 8;
static constexpr int64_t kQuad = 4;

static VectorType widen(Type type) {
  return VectorType::get(Widener::kLanes, type);
}

static bool isCoordinate(Operation *op, unsigned loop) {
  auto index = dyn_cast_if_present<linalg::IndexOp>(op);
  return index && index.getDim() == loop;
}

/// Returns whether `values` are the same all along `loop`.
static bool areUniform(ValueRange values, const KernelInfo &kernel,
                       unsigned loop) {
  auto findCoordinate = [&](Operation *op) {
    return isCoordinate(op, loop) ? WalkResult::interrupt()
                                  : WalkResult::advance();
  };
  return llvm::none_of(getSlice(values, kernel.getOp()), [&](Operation *op) {
    return op->walk(findCoordinate).wasInterrupted();
  });
}

namespace {
/// Lane i reads the element `i * stride + offset`, counted from the start of
/// `dim`. If the stride is 0, all read the same one.
struct Interleaved {
  size_t dim;
  int64_t stride = 1;
  int64_t offset = 0;
};
} // namespace

static std::optional<Interleaved>
matchInterleaved(memref::LoadOp load, const KernelInfo &kernel, unsigned loop) {
  ValueRange indices = load.getIndices();
  auto follows = [&](Value x) { return isCoordinate(x.getDefiningOp(), loop); };
  size_t dim = llvm::find_if(indices, follows) - indices.begin();
  if (load->getParentOp() != kernel.getOp() ||
      !areUniform(indices.take_front(dim), kernel, loop))
    return std::nullopt;

  Interleaved access{dim, /*stride=*/dim == indices.size() ? 0 : 1};
  for (size_t inner = dim + 1; inner < indices.size(); ++inner) {
    int64_t extent = load.getMemRefType().getDimSize(inner);
    int64_t at = getConstantIntValue(indices[inner]).value_or(-1);
    if (at < 0 || at >= extent || extent > kMaxStride / access.stride)
      return std::nullopt;
    access.stride *= extent;
    access.offset = access.offset * extent + at;
  }
  return access;
}

/// Transposes squares of 4 by 4 elements. Before AVX-512, a shuffle is cheap
/// only if it stays within such a quad. The other columns share most of the
/// work.
static Value readByQuads(ScalarBuilder &b, Value flat, Value start,
                         Interleaved access) {
  auto type = VectorType::get(kQuad, getElementTypeOrSelf(flat));
  int64_t skipped =
      std::min(access.offset / kQuad * kQuad, access.stride - kQuad);
  int64_t column = access.offset - skipped;
  // Has the given row of each square.
  auto readRows = [&](int64_t row) {
    Value rows = vector::BroadcastOp::create(b, widen(type.getElementType()),
                                             b.zero(type.getElementType()));
    for (int64_t lane = 0; lane < Widener::kLanes; lane += kQuad) {
      Value at = b.add(start, (lane + row) * access.stride + skipped);
      rows = vector::InsertStridedSliceOp::create(
          b, vector::LoadOp::create(b, type, flat, at), rows, lane,
          /*strides=*/1);
    }
    return rows;
  };
  // The pattern counts through a quad of `x` and then that of `y`.
  auto mix = [&](Value x, Value y,
                 std::array<int64_t, kQuad> pattern) -> Value {
    SmallVector<int64_t> lanes;
    for (int64_t quad = 0; quad < Widener::kLanes; quad += kQuad)
      for (int64_t i : pattern)
        lanes.push_back(quad + i % kQuad + i / kQuad * Widener::kLanes);
    return vector::ShuffleOp::create(b, x, y, lanes);
  };
  Values rows = llvm::map_to_vector(llvm::seq(kQuad), readRows);
  int64_t half = column / 2 * 2;
  Value upper = mix(rows[0], rows[1], {half, half + 4, half + 1, half + 5});
  Value lower = mix(rows[2], rows[3], {half, half + 4, half + 1, half + 5});
  int64_t pair = column % 2 * 2;
  return mix(upper, lower, {pair, pair + 1, pair + 4, pair + 5});
}

/// Returns the narrow integer that `op` compares with a fixed bound, if any.
static Value matchNarrowTest(Operation *op, const KernelInfo &kernel) {
  auto test = dyn_cast<arith::CmpIOp>(op);
  if (!test || test.getPredicate() != arith::CmpIPredicate::ult ||
      op->getParentOp() != kernel.getOp() ||
      !test.getRhs().getType().isInteger(64) ||
      kernel.getLevel(test.getRhs()) != Level::Invariant)
    return nullptr;
  auto extension = test.getLhs().getDefiningOp<arith::ExtSIOp>();
  return extension && extension.getIn().getType().getIntOrFloatBitWidth() <= 32
             ? extension.getIn()
             : nullptr;
}

bool Widener::isScattered(memref::LoadOp load, const KernelInfo &kernel,
                          unsigned loop) {
  return !matchInterleaved(load, kernel, loop);
}

bool Widener::fitsOneGather(memref::LoadOp load) {
  return getElementSize(load.getMemRef()) <= kWordSize;
}

bool Widener::canWiden(Operation *op, const KernelInfo &kernel, unsigned loop) {
  auto isLane = [](Type type) { return type.isIntOrIndexOrFloat(); };
  if (!llvm::all_of(op->getResultTypes(), isLane))
    return false;
  if (auto load = dyn_cast<memref::LoadOp>(op)) {
    Value buffer = load.getMemRef();
    return load.getMemRefType().getLayout().isIdentity() &&
           !load.getMemRefType().getMemorySpace() &&
           load.getMemRefType().getRank() != 0 && holdsVectors(buffer) &&
           (!isScattered(load, kernel, loop) || getElementSize(buffer) <= 8);
  }
  if (auto branch = dyn_cast<scf::IfOp>(op))
    return branch.elseBlock() != nullptr;
  // Both arms of a branch run, so nothing in them may trap.
  return isa<linalg::IndexOp>(op) || op->hasTrait<OpTrait::IsTerminator>() ||
         (OpTrait::hasElementwiseMappableTraits(op) && isHarmless(op) &&
          llvm::all_of(op->getOperandTypes(), isLane));
}

Value Widener::fitsNarrowLanes(ScalarBuilder &b, const KernelInfo &kernel,
                               const BodyEmitter &body, unsigned loop) {
  constexpr int64_t kLimit = std::numeric_limits<int32_t>::max();
  Values fits;
  kernel.getOp().getBody()->walk([&](Operation *op) {
    auto load = dyn_cast<memref::LoadOp>(op);
    if (load && (kernel.getLevel(op) == Level::PerElement ||
                 isScattered(load, kernel, loop))) {
      Value size = getBufferSize(b, load.getMemRef());
      fits.append({b.le(kWordSize, size), b.le(size, kLimit)});
    } else if (matchNarrowTest(op, kernel)) {
      fits.push_back(b.leUnsigned(body.lookup(op->getOperand(1)), kLimit));
    }
  });
  return b.all(fits);
}

Value tweeze::flatten(ScalarBuilder &b, Value buffer) {
  auto type = cast<MemRefType>(buffer.getType());
  if (type.getRank() == 1)
    return buffer;
  OpFoldResult size = b.product(getBufferExtents(b, buffer));
  OpFoldResult stride = b.getIndexAttr(1);
  return memref::ReinterpretCastOp::create(
      b, MemRefType::get(ShapedType::kDynamic, type.getElementType()), buffer,
      b.getIndexAttr(0), size, stride);
}

Value Widener::get(Value original) {
  Value vector = vectors.lookup(original);
  return vector ? vector : spread(body.lookup(original));
}

Value Widener::spread(Value scalar) {
  return vector::BroadcastOp::create(b, widen(scalar.getType()), scalar);
}

Values Widener::getFirstLanes(ValueRange originals) {
  return llvm::map_to_vector(originals, [&](Value x) -> Value {
    if (auto index = x.getDefiningOp<linalg::IndexOp>())
      return first[index.getDim()];
    return b.createOrFold<vector::ExtractOp>(get(x), 0);
  });
}

Value Widener::narrow(Value original) {
  Type type = original.getType();
  Type narrowType = widen(b.getI32Type());
  if (type.isIndex())
    return arith::IndexCastOp::create(b, narrowType, get(original));
  if (type.getIntOrFloatBitWidth() > 32)
    return arith::TruncIOp::create(b, narrowType, get(original));
  return type.isInteger(32)
             ? get(original)
             : arith::ExtSIOp::create(b, narrowType, get(original));
}

Value Widener::getOffsets(memref::LoadOp load) {
  Value offsets = spread(b.zero(b.getI32Type()));
  for (auto [index, extent] : llvm::zip_equal(
           load.getIndices(), getBufferExtents(b, load.getMemRef()))) {
    offsets = b.mul(offsets, spread(b.convert(extent, b.getI32Type())));
    offsets = b.add(offsets, narrow(index));
  }
  return offsets;
}

Value Widener::getPasses() {
  Value passes = spread(b.boolean(true));
  for (Value condition : kernel.getPassConditions().value_or(Values()))
    passes = b.bitAnd(passes, get(condition));
  return passes;
}

void Widener::assumePasses() {
  for (Value condition : kernel.getPassConditions().value_or(Values()))
    vectors[condition] = spread(b.boolean(true));
}

Value Widener::gatherWords(memref::LoadOp load, Value offsets, Value mask) {
  Value table = load.getMemRef();
  // LLVM would undo a mere truncation, and then need two instructions.
  if (load.getIndices().size() == 1)
    offsets = b.minUnsigned(
        offsets,
        spread(b.convert(getBufferExtents(b, table)[0], b.getI32Type())));
  Value flat = flatten(b, table);
  Value start = b.index(0);
  return vector::GatherOp::create(b, widen(load.getType()), flat, start,
                                  offsets, mask,
                                  spread(b.zero(load.getType())));
}

/// Fetches the word that each element starts, or the table's last word, and
/// shifts the element down.
Value Widener::gatherFromWords(memref::LoadOp load, Value offsets, Value mask) {
  Value table = load.getMemRef();
  int64_t size = getElementSize(table);
  auto words = [&](ScalarBuilder::Int x) {
    return spread(b.convert(x, b.getI32Type()));
  };
  Value last =
      words(b.sub(b.product(getBufferExtents(b, table)), kWordSize / size));
  Value starts = b.minUnsigned(offsets, last);

  // The vector dialect cannot read a memref's elements as wider ones.
  Type pointer = b.getType<LLVM::LLVMPointerType>();
  Value address = memref::ExtractAlignedPointerAsIndexOp::create(b, table);
  Value base = LLVM::IntToPtrOp::create(b, pointer, b.i64(address));
  Type bits = b.getIntegerType(8 * size);
  Value pointers =
      LLVM::GEPOp::create(b, widen(pointer), bits, base, ValueRange(starts));
  Value zeros = words(0);
  Value fetched = LLVM::masked_gather::create(b, zeros.getType(), pointers,
                                              mask, zeros, /*alignment=*/1);

  // A lane that is masked off may have any offset.
  Value skipped = b.bitAnd(b.sub(offsets, starts), words(kWordSize / size - 1));
  Value shifts = b.mul(skipped, words(8 * size));
  Value elements =
      arith::TruncIOp::create(b, widen(bits), b.shiftRight(fetched, shifts));
  return b.createOrFold<arith::BitcastOp>(widen(load.getType()), elements);
}

/// A lane that is masked off reads the first element, which needs no branch.
Value Widener::gatherByLanes(memref::LoadOp load, Value offsets, Value mask) {
  Value table = flatten(b, load.getMemRef());
  offsets = b.select(mask, offsets, spread(b.zero(b.getI32Type())));
  Values elements;
  for (int64_t lane : llvm::seq(kLanes)) {
    Value offset = vector::ExtractOp::create(b, offsets, lane);
    elements.push_back(memref::LoadOp::create(
        b, table, b.convertUnsigned(offset, b.getIndexType())));
  }
  return vector::FromElementsOp::create(b, widen(load.getType()), elements);
}

Value Widener::read(memref::LoadOp load, Value mask) {
  Value table = load.getMemRef();
  std::optional<Interleaved> access = matchInterleaved(load, kernel, loop);
  if (!access) {
    Value offsets = getOffsets(load);
    if (!hasGathers || !fitsOneGather(load))
      return gatherByLanes(load, offsets, mask);
    return getElementSize(table) < kWordSize
               ? gatherFromWords(load, offsets, mask)
               : gatherWords(load, offsets, mask);
  }

  Values at = getFirstLanes(load.getIndices());
  if (access->stride == 0)
    return spread(memref::LoadOp::create(b, table, at));
  llvm::fill(MutableArrayRef(at).drop_front(access->dim + 1), b.index(0));
  Value start = b.linearize(at, getBufferExtents(b, table));
  Value flat = flatten(b, table);
  int64_t size = kLanes * access->stride;
  if (access->offset == 0)
    prefetchStream(b, flat, start, size);

  if (!hasGathers && access->stride >= kQuad &&
      getElementSize(table) == kWordSize)
    return readByQuads(b, flat, start, *access);

  Value all = vector::LoadOp::create(b, VectorType::get(size, load.getType()),
                                     flat, start);
  SmallVector<int64_t> picked;
  for (int64_t i = access->offset; i < size; i += access->stride)
    picked.push_back(i);
  return vector::ShuffleOp::create(b, all, all, picked);
}

std::array<Value, 2> Widener::splitMask(Value mask, Value condition) {
  // The condition may be poison where the mask is off.
  Value thenMask = b.select(mask, get(condition), mask);
  return {thenMask, b.bitXor(mask, thenMask)};
}

Values Widener::emitBlock(Block &block, Value mask) {
  for (Operation &op : block.without_terminator())
    emit(op, mask);
  return llvm::map_to_vector(block.getTerminator()->getOperands(),
                             [&](Value x) { return get(x); });
}

void Widener::emit(Operation &op, Value mask) {
  Values results;
  if (auto index = dyn_cast<linalg::IndexOp>(op)) {
    results = {spread(first[index.getDim()])};
    if (index.getDim() == loop)
      results[0] =
          b.add(results[0], vector::StepOp::create(b, widen(index.getType())));
  } else if (auto load = dyn_cast<memref::LoadOp>(op)) {
    results = {read(load, mask)};
  } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
    Value condition = get(branch.getCondition());
    auto [thenMask, elseMask] = splitMask(mask, branch.getCondition());
    results = emitBlock(*branch.thenBlock(), thenMask);
    Values others = emitBlock(*branch.elseBlock(), elseMask);
    for (auto [result, other] : llvm::zip_equal(results, others))
      result = b.select(condition, result, other);
  } else if (Value tested = matchNarrowTest(&op, kernel)) {
    Value narrowed = narrow(tested);
    results = {b.ltUnsigned(narrowed, narrow(op.getOperand(1)))};
  } else {
    Values operands =
        llvm::map_to_vector(op.getOperands(), [&](Value x) { return get(x); });
    results = cloneOnVectors(b, op, operands, kLanes);
  }
  for (auto [original, vector] : llvm::zip_equal(op.getResults(), results))
    vectors[original] = vector;
}
