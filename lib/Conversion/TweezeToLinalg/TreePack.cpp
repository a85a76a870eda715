//===- TreePack.cpp - Packing strings on a GPU ----------------------------===//
//
// The offsets are a prefix sum over a shallow tree. On the way up, each node
// adds its children's sizes. On the way down, each adds its elder siblings to
// its parent's start. That reads a size many times, though from the cache, and
// needs no barriers.
//
// The bytes are shared out by where they go, so the threads have equal work
// however long the strings are, and each makes one wide store.
//
//===----------------------------------------------------------------------===//

#include "Conversion/TweezeToLinalg/Pack.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::tweeze;

/// The children of a node, from the leaves up, where a sibling costs the most.
/// The root has any number of children.
static constexpr std::array<int64_t, 3> kFanOuts = {16, 32, 128};

/// The bytes that one thread copies.
static constexpr int64_t kChunkSize = 16;

namespace {
/// The sizes of the nodes at one depth.
struct Level {
  Value count;
  std::function<Value(Value)> getSize;
};
} // namespace

/// Adds the sizes of the nodes in [begin, end) to `start`.
static Value addSizes(TensorBuilder &b, const Level &level, Value start,
                      Value begin, Value end) {
  return b.forRange(begin, end, 1, start, [&](Value i, ValueRange sum) {
    return Values{b.min(b.add(sum[0], level.getSize(i)), kMaxPackedSize)};
  })[0];
}

/// Builds a tensor of `size` elements in parallel pieces. `fillPiece` takes a
/// piece's start, its size and the piece, which it returns filled.
static Value buildInPieces(TensorBuilder &b, Value size, int64_t pieceSize,
                           Type type,
                           function_ref<Value(Value, Value, Value)> fillPiece) {
  auto forall = scf::ForallOp::create(
      b, ArrayRef<OpFoldResult>(b.ceilDiv(size, pieceSize)),
      b.empty({{size}, {ShapedType::kDynamic}}, type),
      /*mapping=*/std::nullopt);
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(forall.getBody());
  Value start = b.mul(forall.getInductionVar(0), pieceSize);
  Value length = b.min(b.sub(size, start), pieceSize);
  Value whole = forall.getRegionIterArgs()[0];
  std::array<OpFoldResult, 3> slice = {start, length, b.getIndexAttr(1)};
  Value piece = fillPiece(
      start, length,
      tensor::ExtractSliceOp::create(b, whole, slice[0], slice[1], slice[2]));
  b.setInsertionPointToStart(forall.getTerminator().getBody());
  tensor::ParallelInsertSliceOp::create(b, piece, whole, slice[0], slice[1],
                                        slice[2]);
  return forall.getResult(0);
}

/// Returns the sums at [0, count). Unlike a `linalg.generic`, they are never
/// fused into their readers, each of which would take them again.
static Value storeSums(TensorBuilder &b, Value count, Type type,
                       function_ref<Value(Value)> buildSum) {
  return buildInPieces(b, count, 1, type, [&](Value i, Value, Value piece) {
    return b.write(b.convert(buildSum(i), type), piece, b.index(0));
  });
}

/// Returns where each node of `level` starts, and then their total, as `type`.
/// Calls `useTotal` as soon as the total is known.
static Value scan(TensorBuilder &b, const Level &level,
                  ArrayRef<int64_t> fanOuts, Type type,
                  function_ref<void(Value)> useTotal = nullptr) {
  Value numStarts = b.add(level.count, 1);
  if (fanOuts.empty())
    return storeSums(b, numStarts, type, [&](Value i) {
      return addSizes(b, level, b.i64(0), b.index(0), i);
    });

  int64_t fanOut = fanOuts.front();
  Value numParents = b.ceilDiv(level.count, fanOut);
  Value sizes = storeSums(b, numParents, b.getI64Type(), [&](Value parent) {
    Value first = b.mul(parent, fanOut);
    return addSizes(b, level, b.i64(0), first,
                    b.min(b.add(first, fanOut), level.count));
  });
  Value starts =
      scan(b, {numParents, [&](Value i) { return b.read(sizes, i); }},
           fanOuts.drop_front(), b.getI64Type());
  if (useTotal)
    useTotal(b.read(starts, numParents));
  return storeSums(b, numStarts, type, [&](Value i) {
    Value parent = b.divUnsigned(i, fanOut);
    return addSizes(b, level, b.read(starts, parent), b.mul(parent, fanOut), i);
  });
}

namespace {
/// Fills the packed bytes, given their offsets.
struct ByteCopier {
  /// The string that is being copied.
  struct Cursor {
    Value string;
    /// Where it ends in the packed bytes.
    Value end;
    /// From a packed position to that of the same byte in the source.
    Value shift;

    static Cursor from(ValueRange values) {
      return {values[0], values[1], values[2]};
    }
    Values getValues() const { return {string, end, shift}; }
  };

  Value getOffset(Value string) { return b.index(b.read(offsets, string)); }

  /// Returns the string, not before `first`, that holds the byte at `position`.
  Value search(Value position, Value first) {
    return b.whileLoop(
        {first, b.sub(count, 1)},
        [&](ValueRange range) {
          return Values{b.lt(range[0], range[1]), range[0], range[1]};
        },
        [&](ValueRange range) {
          Value middle = b.shiftRight(b.add(range[0], range[1]), 1);
          Value next = b.add(middle, 1);
          Value isAfter = b.le(getOffset(next), position);
          return Values{b.select(isAfter, next, range[0]),
                        b.select(isAfter, range[1], middle)};
        })[0];
  }

  Cursor open(Value string) {
    return {string, getOffset(b.add(string, 1)),
            b.sub(b.index(b.read(strings.begins, string)), getOffset(string))};
  }

  /// Moves `cursor` on to `position`, which is at most its end.
  Cursor advance(Cursor cursor, Value position) {
    auto openNext = [&] {
      Value next = b.add(cursor.string, 1);
      // A run of empty strings may be too long to walk.
      Value string = b.ifElse(
          b.lt(position, getOffset(b.add(next, 1))),
          [&] { return Values{next}; },
          [&] { return Values{search(position, next)}; })[0];
      return open(string).getValues();
    };
    return Cursor::from(b.ifElse(
        b.lt(position, cursor.end), [&] { return cursor.getValues(); },
        openNext));
  }

  /// Returns the `size` bytes from `start` on, in the high end of an integer.
  Value collect(Value start, Value size) {
    Type type = b.getIntegerType(kChunkSize * 8);
    Values initial = open(search(start, b.index(0))).getValues();
    initial.push_back(b.zero(type));
    auto shiftIn = [&](Value position, ValueRange state) {
      Cursor cursor = advance(Cursor::from(state), position);
      Value byte = b.convertUnsigned(
          b.read(strings.bytes, b.add(position, cursor.shift)), type);
      Values next = cursor.getValues();
      next.push_back(b.bitOr(b.shiftRight(state.back(), 8),
                             b.shiftLeft(byte, (kChunkSize - 1) * 8)));
      return next;
    };
    return b.forRange(start, b.add(start, size), 1, initial, shiftIn).back();
  }

  /// Fills `chunk` with what `collect` returned.
  Value store(Value collected, Value size, Value chunk) {
    auto atOnce = [&] {
      Value bytes = vector::BitCastOp::create(
          b, VectorType::get(kChunkSize, b.getI8Type()),
          vector::BroadcastOp::create(
              b, VectorType::get(1, collected.getType()), collected));
      return Values{vector::TransferWriteOp::create(b, bytes, chunk, b.index(0),
                                                    ArrayRef{true})
                        .getResult()};
    };
    auto byteByByte = [&] {
      return b.forRange(0, size, 1, chunk, [&](Value i, ValueRange state) {
        Value bit = b.mul(b.add(b.sub(kChunkSize, size), i), 8);
        Value byte = b.convert(b.shiftRight(collected, bit), b.getI8Type());
        return Values{b.write(byte, state[0], i)};
      });
    };
    return b.ifElse(b.eq(size, kChunkSize), atOnce, byteByByte)[0];
  }

  Value copy(Value total) {
    return buildInPieces(b, total, kChunkSize, b.getI8Type(),
                         [&](Value start, Value size, Value chunk) {
                           return store(collect(start, size), size, chunk);
                         });
  }

  TensorBuilder &b;
  Strings strings;
  Value count;
  Value offsets;
};
} // namespace

Packed tweeze::packByTree(OpLowering &b, Strings strings, Type offsetType,
                          function_ref<void(Value)> checkSize) {
  Value count = b.getExtents(strings.begins).front();
  auto getSize = [&](Value i) {
    Span span = strings.read(b, i);
    return b.sub(span.end, span.begin);
  };
  Value total;
  Value offsets =
      scan(b, {count, getSize}, kFanOuts, offsetType, [&](Value sum) {
        checkSize(sum);
        total = b.index(sum);
      });
  return {offsets, ByteCopier{b, strings, count, offsets}.copy(total)};
}
