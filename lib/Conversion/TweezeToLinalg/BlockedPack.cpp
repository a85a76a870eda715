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
#include "mlir/IR/TypeUtilities.h"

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

/// The spans of one block's strings, and the largest of each.
struct Listing {
  Value begins;
  Value sizes;
  Value maxBegin;
  Value maxSize;
};

/// A string on its way to `cursor` in `target`.
struct Copy {
  Value begin;
  Value size;
  Value cursor;
  Value target;
};

class BlockedPacker {
public:
  BlockedPacker(OpLowering &b, Strings strings, Type spanType)
      : b(b), strings(strings), spanType(spanType),
        count(b.getExtents(strings.begins).front()),
        blockSize(b.clamp(b.divUnsigned(count, kWantedBlocks), kMinBlockSize,
                          kMaxBlockSize)),
        numBlocks(b.ceilDiv(count, blockSize)) {}

  Packed pack(Type offsetType, function_ref<void(Value)> checkSize);

private:
  Value sumBlocks();
  Value findStarts(Value sums);
  Packed writeBlock(Value first, Value start, Packed block);
  Listing listSpans(Value first, Value offsets);
  Value countShort(const Listing &listing, Value blockCount, Value reach);
  Value copyExactly(const Copy &copy);
  Value copyShort(const Copy &copy, Value isWide);
  Value copyAny(const Copy &copy, Value isWide);

  Span readSpan(Value i) { return strings.read(b, i).convert(b, spanType); }
  Value getReach(Value isWide) {
    return b.select(isWide, b.index(2 * kShortCopySize), kShortCopySize);
  }
  Value hasRoom(Value buffer, Value offset, Value reach) {
    return b.le(offset, b.sub(b.getExtents(buffer).front(), reach));
  }
  Value emptyVector(Value size, Type type) {
    return b.empty({{b.index(size)}, {ShapedType::kDynamic}}, type);
  }

  OpLowering &b;
  Strings strings;
  Type spanType;
  Value count;
  Value blockSize;
  Value numBlocks;
};
} // namespace

/// A last block that is not full moves back and leaves out what it overlaps, so
/// that no read needs a mask.
Value BlockedPacker::sumBlocks() {
  Value zeros = b.fill(TensorBuilder::getDomain(ArrayRef(numBlocks)), b.i64(0));
  Value numRead = b.min(blockSize, count);
  auto addSize = [&](ArrayRef<Value> at, Value sum) {
    Value first = b.mul(at[0], blockSize);
    Value overlap = b.max(b.sub(b.add(first, numRead), count), 0);
    Span span = readSpan(b.add(b.sub(first, overlap), at[1]));
    Value isOwn = b.le(b.convert(overlap, spanType), at[1]);
    Value size = b.select(isOwn, b.sub(span.end, span.begin), 0);
    return b.add(sum, b.convertUnsigned(size, sum.getType()));
  };
  return b.reduce(TensorBuilder::getDomain({numBlocks, numRead}), zeros,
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

Value BlockedPacker::copyExactly(const Copy &copy) {
  Value piece = Slice{copy.begin, copy.size}.extract(b, strings.bytes);
  return Slice{copy.cursor, copy.size}.insert<tensor::InsertSliceOp>(
      b, piece, copy.target);
}

/// Takes along the bytes behind the string, which those that follow overwrite.
/// Both buffers must have room for `getReach(isWide)` bytes.
Value BlockedPacker::copyShort(const Copy &copy, Value isWide) {
  auto copyVector = [&](int64_t skipped, Value target) {
    Value from = b.add(copy.begin, skipped);
    Value piece = vector::TransferReadOp::create(
        b, VectorType::get(kShortCopySize, b.getI8Type()), strings.bytes, from,
        b.zero(b.getI8Type()), ArrayRef{true});
    Value to = b.add(copy.cursor, skipped);
    return Values{
        vector::TransferWriteOp::create(b, piece, target, to, ArrayRef{true})
            .getResult()};
  };
  Values copied = copyVector(0, copy.target);
  return b.ifElse(
      isWide, [&] { return copyVector(kShortCopySize, copied[0]); },
      [&] { return copied; })[0];
}

Value BlockedPacker::copyAny(const Copy &copy, Value isWide) {
  if (!b.getOptions().useVectors)
    return copyExactly(copy);
  Value reach = getReach(isWide);
  Value isShort =
      b.all({b.le(copy.size, reach), hasRoom(strings.bytes, copy.begin, reach),
             hasRoom(copy.target, copy.cursor, reach)});
  return b.ifElse(
      b.usually(isShort), [&] { return Values{copyShort(copy, isWide)}; },
      [&] { return Values{copyExactly(copy)}; })[0];
}

/// The spans may be long formulas. On their own they are computed a vector at a
/// time, and the copies can look ahead. The sizes wait among the `offsets`.
Listing BlockedPacker::listSpans(Value first, Value offsets) {
  Type offsetType = getElementTypeOrSelf(offsets);
  Value scratch =
      b.empty(TensorBuilder::getDomain(b.index(kMaxBlockSize)), spanType);
  auto listSpan = [&](Value i, ValueRange state) {
    Span span = readSpan(b.add(first, i));
    Value size = b.sub(span.end, span.begin);
    return Values{b.write(span.begin, state[0], i),
                  b.write(b.convert(size, offsetType), state[1], i),
                  b.max(state[2], span.begin), b.max(state[3], size)};
  };
  Value zero = b.zero(spanType);
  Values listed = b.forRange(0, b.getExtents(offsets).front(), 1,
                             {scratch, offsets, zero, zero}, listSpan);
  return {listed[0], listed[1], b.i64(listed[2]), b.i64(listed[3])};
}

/// Returns how many of the first strings may take `copyShort` without a test.
Value BlockedPacker::countShort(const Listing &listing, Value blockCount,
                                Value reach) {
  Value areAllShort = b.all({b.le(listing.maxSize, reach),
                             hasRoom(strings.bytes, listing.maxBegin, reach)});
  // The last few would write past the end of the block.
  auto lacksRoom = [&](ValueRange state) {
    return Values{b.all({b.lt(0, state[0]), b.lt(state[1], reach)}), state[0],
                  state[1]};
  };
  return b.whileLoop({b.select(areAllShort, blockCount, 0), b.index(0)},
                     lacksRoom, [&](ValueRange state) {
                       Value last = b.sub(state[0], 1);
                       Value size = b.index(b.read(listing.sizes, last));
                       return Values{last, b.add(state[1], size)};
                     })[0];
}

/// Fills `block` with the ends and the bytes of the strings from `first` on,
/// whose bytes begin at `start` in the whole.
Packed BlockedPacker::writeBlock(Value first, Value start, Packed block) {
  Value blockCount = b.getExtents(block.offsets).front();
  Listing listing = listSpans(first, block.offsets);
  Values state = {listing.sizes, block.bytes, /*cursor=*/b.index(0)};
  auto writeStrings = [&](Value from, Value to,
                          function_ref<Value(const Copy &)> copy) {
    state = b.forRange(from, to, 1, state, [&](Value i, ValueRange soFar) {
      Value size = b.index(b.read(soFar[0], i));
      Value bytes =
          copy({b.index(b.read(listing.begins, i)), size, soFar[2], soFar[1]});
      Value cursor = b.add(soFar[2], size);
      Value offset =
          b.convert(b.add(start, cursor), getElementTypeOrSelf(block.offsets));
      return Values{b.write(offset, soFar[0], i), bytes, cursor};
    });
  };

  Value numShort = b.index(0);
  if (b.getOptions().useVectors) {
    Value hasWide = b.lt(kShortCopySize, listing.maxSize);
    numShort = countShort(listing, blockCount, getReach(hasWide));
    writeStrings(b.index(0), numShort,
                 [&](const Copy &copy) { return copyShort(copy, hasWide); });
  }
  Value isWideOnAverage = b.lt(b.mul(blockCount, kShortCopySize / 2),
                               b.getExtents(block.bytes).front());
  writeStrings(numShort, blockCount, [&](const Copy &copy) {
    return copyAny(copy, isWideOnAverage);
  });
  return {state[0], state[1]};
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

Packed tweeze::packInBlocks(OpLowering &b, Strings strings, Type spanType,
                            Type offsetType,
                            function_ref<void(Value)> checkSize) {
  return BlockedPacker(b, strings, spanType).pack(offsetType, checkSize);
}
