//===- VectorGather.cpp - Gathering many elements at once -----------------===//

#include "Codegen/CPU/VectorGather.h"

#include "Codegen/CPU/Cpu.h"
#include "Codegen/CPU/Prefetcher.h"
#include "Codegen/CPU/Tasks.h"
#include "Support/Speculation.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::tweeze;

static constexpr int64_t kLanes = 16;
/// The hardware gathers nothing narrower.
static constexpr int64_t kWordSize = 4;
/// Beyond these, shuffling or compiling takes longer than it saves.
static constexpr int64_t kMaxStride = 8;
static constexpr int64_t kMaxBodySize = 128;

static bool isCoordinate(Value value, unsigned loop) {
  auto index = value.getDefiningOp<linalg::IndexOp>();
  return index && index.getDim() == loop;
}

namespace {
/// Iteration i reads the element `i * stride + offset`, counted from the start
/// of `dim`.
struct Interleaved {
  size_t dim;
  int64_t stride = 1;
  int64_t offset = 0;
};
} // namespace

static std::optional<Interleaved>
matchInterleaved(memref::LoadOp load, const KernelInfo &kernel, unsigned loop) {
  ValueRange indices = load.getIndices();
  size_t dim =
      llvm::find_if(indices, [&](Value x) { return isCoordinate(x, loop); }) -
      indices.begin();
  auto isUniform = [&](Value x) {
    return kernel.getLevel(x) == Level::Invariant ||
           x.getDefiningOp<linalg::IndexOp>();
  };
  if (load->getParentOp() != kernel.getOp() || dim == indices.size() ||
      !llvm::all_of(indices.take_front(dim), isUniform))
    return std::nullopt;

  Interleaved access{dim};
  for (size_t inner : llvm::seq(dim + 1, indices.size())) {
    int64_t extent = load.getMemRefType().getDimSize(inner);
    int64_t at = getConstantIntValue(indices[inner]).value_or(-1);
    if (at < 0 || at >= extent || extent > kMaxStride / access.stride)
      return std::nullopt;
    access.stride *= extent;
    access.offset = access.offset * extent + at;
  }
  return access;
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

static bool canWiden(Operation *op, const KernelInfo &kernel, unsigned loop) {
  auto isLane = [](Type type) { return type.isIntOrIndexOrFloat(); };
  if (!llvm::all_of(op->getResultTypes(), isLane))
    return false;
  if (auto load = dyn_cast<memref::LoadOp>(op)) {
    Value buffer = load.getMemRef();
    return load.getMemRefType().getLayout().isIdentity() &&
           !load.getMemRefType().getMemorySpace() &&
           load.getMemRefType().getRank() != 0 && holdsVectors(buffer) &&
           (matchInterleaved(load, kernel, loop) ||
            getElementSize(buffer) <= 8);
  }
  if (auto branch = dyn_cast<scf::IfOp>(op))
    return branch.elseBlock() != nullptr;
  // Both arms of a branch run, so nothing in them may trap.
  return isa<linalg::IndexOp>(op) || op->hasTrait<OpTrait::IsTerminator>() ||
         (OpTrait::hasElementwiseMappableTraits(op) && isHarmless(op) &&
          llvm::all_of(op->getOperandTypes(), isLane));
}

bool tweeze::isVectorGather(const KernelInfo &kernel, unsigned loop) {
  linalg::GenericOp op = kernel.getOp();
  Work work = estimateWork(*op.getBody());
  auto takesVectors = [&](unsigned output) {
    OpOperand *operand = op.getDpsInitOperand(output);
    AffineMap map = op.getMatchingIndexingMap(operand);
    return holdsVectors(operand->get()) && map.getNumResults() != 0 &&
           map.getDimPosition(map.getNumResults() - 1) == loop;
  };
  if (!work.hasIndirectRead || work.size > kMaxBodySize ||
      kernel.getRowLoop() || !kernel.onlyFillsNewBuffers() ||
      !kernel.getPassConditions() ||
      !llvm::all_of(kernel.getDataOutputs(), takesVectors))
    return false;
  return llvm::all_of(kernel.getOps(Level::PerRow), [&](Operation *top) {
    return !top->walk([&](Operation *nested) {
                 return canWiden(nested, kernel, loop)
                            ? WalkResult::advance()
                            : WalkResult::interrupt();
               })
                .wasInterrupted();
  });
}

namespace {
/// Emits the body for the lanes from one iteration on.
class Widener {
public:
  Widener(ScalarBuilder &b, const KernelInfo &kernel, BodyEmitter &body,
          unsigned loop, ArrayRef<Value> first)
      : b(b), kernel(kernel), body(body), loop(loop), first(first) {}

  void emit(Operation &op, Value mask);
  Value get(Value original) {
    Value vector = vectors.lookup(original);
    return vector ? vector : spread(body.lookup(original));
  }
  Value spread(Value scalar) {
    return vector::BroadcastOp::create(b, widen(scalar.getType()), scalar);
  }

private:
  static VectorType widen(Type type) { return VectorType::get(kLanes, type); }
  Value narrow(Value original);
  Value flatten(Value buffer);
  Value loadInterleaved(memref::LoadOp load, Interleaved access);
  Value gather(memref::LoadOp load, Value mask);
  Value gatherFromWords(memref::LoadOp load, Value offsets, Value mask);
  Values emitBlock(Block &block, Value mask);

  ScalarBuilder &b;
  const KernelInfo &kernel;
  BodyEmitter &body;
  unsigned loop;
  ArrayRef<Value> first;
  DenseMap<Value, Value> vectors;
};
} // namespace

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

Value Widener::flatten(Value buffer) {
  auto type = cast<MemRefType>(buffer.getType());
  if (type.getRank() == 1)
    return buffer;
  OpFoldResult size = b.product(getBufferExtents(b, buffer));
  OpFoldResult stride = b.getIndexAttr(1);
  return memref::ReinterpretCastOp::create(
      b, MemRefType::get(ShapedType::kDynamic, type.getElementType()), buffer,
      b.getIndexAttr(0), size, stride);
}

Value Widener::loadInterleaved(memref::LoadOp load, Interleaved access) {
  Values at(load.getIndices().size(), b.index(0));
  for (size_t dim : llvm::seq_inclusive<size_t>(0, access.dim)) {
    Value original = load.getIndices()[dim];
    auto index = original.getDefiningOp<linalg::IndexOp>();
    at[dim] = index ? first[index.getDim()] : body.lookup(original);
  }
  Value start = b.linearize(at, getBufferExtents(b, load.getMemRef()));
  Value flat = flatten(load.getMemRef());
  int64_t size = kLanes * access.stride;
  if (access.offset == 0)
    prefetchStream(b, flat, start, size);

  Value all = vector::LoadOp::create(b, VectorType::get(size, load.getType()),
                                     flat, start);
  SmallVector<int64_t> picked;
  for (int64_t i = access.offset; i < size; i += access.stride)
    picked.push_back(i);
  return vector::ShuffleOp::create(b, all, all, picked);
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

Value Widener::gather(memref::LoadOp load, Value mask) {
  Value offsets = spread(b.zero(b.getI32Type()));
  for (auto [index, extent] : llvm::zip_equal(
           load.getIndices(), getBufferExtents(b, load.getMemRef()))) {
    offsets = b.mul(offsets, spread(b.convert(extent, b.getI32Type())));
    offsets = b.add(offsets, narrow(index));
  }
  if (getElementSize(load.getMemRef()) < kWordSize)
    return gatherFromWords(load, offsets, mask);
  Value flat = flatten(load.getMemRef());
  Value start = b.index(0);
  return vector::GatherOp::create(b, widen(load.getType()), flat, start,
                                  offsets, mask,
                                  spread(b.zero(load.getType())));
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
    std::optional<Interleaved> access = matchInterleaved(load, kernel, loop);
    results = {access ? loadInterleaved(load, *access) : gather(load, mask)};
  } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
    Value condition = get(branch.getCondition());
    // The condition may be poison where the mask is off.
    Value thenMask = b.select(mask, condition, mask);
    results = emitBlock(*branch.thenBlock(), thenMask);
    Values others = emitBlock(*branch.elseBlock(), b.bitXor(mask, thenMask));
    for (auto [result, other] : llvm::zip_equal(results, others))
      result = b.select(condition, result, other);
  } else if (Value tested = matchNarrowTest(&op, kernel)) {
    Value narrowed = narrow(tested);
    results = {b.ltUnsigned(narrowed, narrow(op.getOperand(1)))};
  } else {
    Values operands =
        llvm::map_to_vector(op.getOperands(), [&](Value x) { return get(x); });
    auto types = llvm::map_to_vector(
        op.getResultTypes(), [](Type type) -> Type { return widen(type); });
    results = b.OpBuilder::create(op.getLoc(), op.getName().getIdentifier(),
                                  operands, types, op.getAttrs())
                  ->getResults();
  }
  for (auto [original, vector] : llvm::zip_equal(op.getResults(), results))
    vectors[original] = vector;
}

/// Returns whether each table holds a word, and its size and each bound fit in
/// one.
static Value fitsNarrowLanes(ScalarBuilder &b, const KernelInfo &kernel,
                             BodyEmitter &body, unsigned loop) {
  constexpr int64_t kLimit = std::numeric_limits<int32_t>::max();
  Values fits;
  kernel.getOp().getBody()->walk([&](Operation *op) {
    auto load = dyn_cast<memref::LoadOp>(op);
    if (load && !matchInterleaved(load, kernel, loop)) {
      Value size = getBufferSize(b, load.getMemRef());
      fits.append({b.le(kWordSize, size), b.le(size, kLimit)});
    } else if (matchNarrowTest(op, kernel)) {
      fits.push_back(b.leUnsigned(body.lookup(op->getOperand(1)), kLimit));
    }
  });
  return b.all(fits);
}

Value tweeze::buildVectorGather(ScalarBuilder &b, const KernelInfo &kernel,
                                BodyEmitter &body, unsigned loop,
                                ArrayRef<Value> first, Value length) {
  Value limit = b.select(fitsNarrowLanes(b, kernel, body, loop), length, 0);
  auto doVector = [&](Value done) {
    Values at(first);
    at[loop] = b.add(at[loop], done);
    for (auto [dim, coordinate] : llvm::enumerate(at))
      body.setCoordinate(dim, coordinate);

    Widener widener(b, kernel, body, loop, at);
    Value passes = widener.spread(b.boolean(true));
    for (Operation *op : kernel.getOps(Level::PerRow))
      widener.emit(*op, passes);
    Operation *yield = kernel.getOp().getBody()->getTerminator();
    for (unsigned output : kernel.getDataOutputs())
      body.store(output, widener.get(yield->getOperand(output)));
    for (Value condition : kernel.getPassConditions().value_or(Values()))
      passes = b.bitAnd(passes, widener.get(condition));
    return Values{
        vector::ReductionOp::create(b, vector::CombiningKind::AND, passes)};
  };
  auto goesOn = [&](ValueRange done) {
    Values passed = b.ifElse(
        b.le(b.add(done[0], kLanes), limit), [&] { return doVector(done[0]); },
        [&] { return Values{b.boolean(false)}; });
    return Values{passed[0], done[0]};
  };
  return b.whileLoop(b.index(0), goesOn, [&](ValueRange done) {
    return Values{b.add(done[0], kLanes)};
  })[0];
}
