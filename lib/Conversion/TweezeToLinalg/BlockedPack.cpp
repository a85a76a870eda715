//===- BlockedPack.cpp - Packing strings on a CPU -------------------------===//
//
// The strings are split into blocks. One parallel pass sums each block's sizes,
// a short serial one turns the sums into starts, and a second parallel pass
// writes each block's offsets and bytes.
//
//===----------------------------------------------------------------------===//

#include "Conversion/TweezeToLinalg/Pack.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::tweeze;

/// Even a few long strings should spread over the cores. The upper limit keeps
/// a block's sum from overflowing.
static constexpr int64_t kWantedBlocks = 128;
static constexpr int64_t kMinBlockSize = 8;
static constexpr int64_t kMaxBlockSize = 2048;

/// A copy of this fixed size is a move or two, with no branch on the length.
static constexpr int64_t kShortCopySize = 32;

namespace {
/// A range of a tensor of rank 1.
struct Slice {
  OpFoldResult offset;
  OpFoldResult size;

  Value extract(TensorBuilder &b, Value source) const {
    return tensor::ExtractSliceOp::create(b, source, offset, size, getStep(b));
  }
  template <typename InsertOpT>
  InsertOpT insert(TensorBuilder &b, Value piece, Value destination) const {
    return InsertOpT::create(b, piece, destination, offset, size, getStep(b));
  }
  static OpFoldResult getStep(Builder &b) { return b.getIndexAttr(1); }
};

class BlockedPacker {
public:
  BlockedPacker(OpLowering &b, Strings strings)
      : b(b), strings(strings), count(b.getExtents(strings.begins).front()),
        blockSize(b.clamp(b.divUnsigned(count, kWantedBlocks), kMinBlockSize,
                          kMaxBlockSize)),
        numBlocks(b.ceilDiv(count, blockSize)) {}

  Packed pack(Type offsetType, function_ref<void(Value)> checkSize);

private:
  Value sumBlocks();
  Value findStarts(Value sums);
  Packed writeBlock(Value first, Value start, Packed block);
  Value copyString(Value begin, Value size, Value cursor, Value bytes,
                   Value isWide);

  Value emptyVector(Value size, Type type) {
    return b.empty({{b.index(size)}, {ShapedType::kDynamic}}, type);
  }

  OpLowering &b;
  Strings strings;
  Value count;
  Value blockSize;
  Value numBlocks;
};
} // namespace

Value BlockedPacker::sumBlocks() {
  Value zero = b.i64(0);
  Value zeros = b.fill(TensorBuilder::getDomain(ArrayRef(numBlocks)), zero);
  auto addSize = [&](ArrayRef<Value> at, Value sum) {
    Value i = b.add(b.mul(at[0], blockSize), at[1]);
    auto getSize = [&] {
      Span span = strings.read(b, i);
      return Values{b.sub(span.end, span.begin)};
    };
    return b.add(sum, b.ifElse(b.lt(i, count), getSize,
                               [&] { return Values{zero}; })[0]);
  };
  return b.reduce(TensorBuilder::getDomain({numBlocks, blockSize}), zeros,
                  addSize);
}

/// Returns where each block's bytes start, and then their total.
Value BlockedPacker::findStarts(Value sums) {
  Value zero = b.i64(0);
  Value starts = emptyVector(b.add(numBlocks, 1), b.getI64Type());
  Values scanned = b.forRange(
      0, numBlocks, 1, {starts, zero}, [&](Value block, ValueRange state) {
        Value next = b.add(state[1], b.read(sums, block));
        return Values{b.write(state[1], state[0], block),
                      b.min(next, kMaxPackedSize)};
      });
  return b.write(scanned[1], scanned[0], numBlocks);
}

/// Copies a string to `cursor`. Where both buffers have room, a short one takes
/// along the bytes behind it, which the strings that follow overwrite.
Value BlockedPacker::copyString(Value begin, Value size, Value cursor,
                                Value bytes, Value isWide) {
  auto copyExactly = [&] {
    Value piece = Slice{begin, size}.extract(b, strings.bytes);
    return Values{
        Slice{cursor, size}.insert<tensor::InsertSliceOp>(b, piece, bytes)};
  };
  if (!b.getOptions().useVectors)
    return copyExactly()[0];

  auto copyVector = [&](int64_t skipped, Value target) {
    Value from = b.add(begin, skipped);
    Value piece = vector::TransferReadOp::create(
        b, VectorType::get(kShortCopySize, b.getI8Type()), strings.bytes, from,
        b.zero(b.getI8Type()), ArrayRef{true});
    return Values{vector::TransferWriteOp::create(
                      b, piece, target, b.add(cursor, skipped), ArrayRef{true})
                      .getResult()};
  };
  auto copyShort = [&] {
    Values copied = copyVector(0, bytes);
    return b.ifElse(
        isWide, [&] { return copyVector(kShortCopySize, copied[0]); },
        [&] { return copied; });
  };
  Value limit = b.select(isWide, 2 * kShortCopySize, kShortCopySize);
  auto hasRoom = [&](Value offset, Value buffer) {
    return b.le(offset, b.sub(b.getExtents(buffer).front(), limit));
  };
  Value isShort = b.all({b.le(size, limit), hasRoom(begin, strings.bytes),
                         hasRoom(cursor, bytes)});
  return b.ifElse(b.usually(isShort), copyShort, copyExactly)[0];
}

/// Fills `block` with the ends and the bytes of the strings from `first` on,
/// whose bytes begin at `start` in the whole.
Packed BlockedPacker::writeBlock(Value first, Value start, Packed block) {
  Type offsetType = cast<ShapedType>(block.offsets.getType()).getElementType();
  Value blockCount = b.getExtents(block.offsets).front();

  // The spans may be long formulas. On their own they are computed a vector at
  // a time, and the copies can look ahead. The sizes wait among the offsets.
  Value scratch =
      b.empty(TensorBuilder::getDomain(b.index(kMaxBlockSize)), b.getI64Type());
  auto listSpan = [&](Value i, ValueRange lists) {
    Span span = strings.read(b, b.add(first, i));
    Value size = b.convert(b.sub(span.end, span.begin), offsetType);
    return Values{b.write(span.begin, lists[0], i), b.write(size, lists[1], i)};
  };
  Values listed =
      b.forRange(0, blockCount, 1, {scratch, block.offsets}, listSpan);

  // Strings that are longer on average get two short copies.
  Value isWide = b.lt(b.mul(blockCount, kShortCopySize / 2),
                      b.getExtents(block.bytes).front());
  auto writeString = [&](Value i, ValueRange state) {
    Value size = b.index(b.read(state[0], i));
    Value bytes = copyString(b.index(b.read(listed[0], i)), size, state[2],
                             state[1], isWide);
    Value cursor = b.add(state[2], size);
    Value offset = b.convert(b.add(start, cursor), offsetType);
    return Values{b.write(offset, state[0], i), bytes, cursor};
  };
  Values written = b.forRange(
      0, blockCount, 1, {listed[1], block.bytes, b.index(0)}, writeString);
  return {written[0], written[1]};
}

Packed BlockedPacker::pack(Type offsetType,
                           function_ref<void(Value)> checkSize) {
  Value starts = findStarts(sumBlocks());
  Value total = b.read(starts, numBlocks);
  checkSize(total);

  Value offsets = emptyVector(b.add(count, 1), offsetType);
  Value zero = b.zero(offsetType);
  offsets = b.write(zero, offsets, b.index(0));
  auto forall = scf::ForallOp::create(
      b, ArrayRef<OpFoldResult>(numBlocks),
      ValueRange{offsets, emptyVector(total, b.getI8Type())},
      /*mapping=*/std::nullopt);

  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(forall.getBody());
  Value block = forall.getInductionVar(0);
  Value first = b.mul(block, blockSize);
  Value start = b.index(b.read(starts, block));
  Value end = b.index(b.read(starts, b.add(block, 1)));
  Slice ownOffsets{b.add(first, 1), b.min(blockSize, b.sub(count, first))};
  Slice ownBytes{start, b.sub(end, start)};
  ValueRange shared = forall.getRegionIterArgs();
  Packed written = writeBlock(
      first, start,
      {ownOffsets.extract(b, shared[0]), ownBytes.extract(b, shared[1])});

  b.setInsertionPointToStart(forall.getTerminator().getBody());
  using InsertOp = tensor::ParallelInsertSliceOp;
  ownOffsets.insert<InsertOp>(b, written.offsets, shared[0]);
  ownBytes.insert<InsertOp>(b, written.bytes, shared[1]);
  return {forall.getResult(0), forall.getResult(1)};
}

Packed tweeze::packInBlocks(OpLowering &b, Strings strings, Type offsetType,
                            function_ref<void(Value)> checkSize) {
  return BlockedPacker(b, strings).pack(offsetType, checkSize);
}
