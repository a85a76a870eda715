//===- ScheduleTest.cpp - Every path of the CPU schedule ------------------===//
//
// The conformance cases are small. These are large enough for threads, tiles,
// prefetching and streaming stores, and have rows of awkward widths.
//
//===----------------------------------------------------------------------===//

#include "Helpers.h"

#include "llvm/Support/FormatVariadic.h"

#include <numeric>
#include <random>

using namespace mlir::tweeze;
using namespace mlir::tweeze::test;

static std::vector<int64_t> drawIds(int64_t count, int64_t limit) {
  std::mt19937_64 random(count);
  std::vector<int64_t> ids(count);
  for (int64_t &id : ids)
    id = static_cast<int64_t>(random() % limit);
  return ids;
}

template <typename T>
static std::vector<T> makeTable(int64_t size) {
  std::vector<T> table(size);
  for (int64_t i = 0; i < size; ++i)
    table[i] = static_cast<T>(i * 7 + i / 251);
  return table;
}

/// `width` is a number or "?".
template <typename T>
static Function compileRows(llvm::StringRef width) {
  return compile(llvm::formatv(R"(
    func.func @f(%t: tensor<?x{0}x{1}>, %i: tensor<?x?x1xi64>) -> tensor<?x?x{0}x{1}> {{
      %0 = tweeze.gather_nd %t[%i]
          : (tensor<?x{0}x{1}>, tensor<?x?x1xi64>) -> tensor<?x?x{0}x{1}>
      return %0 : tensor<?x?x{0}x{1}>
    })",
                               width, getName(getElementType<T>()))
                     .str());
}

/// Gathers about `resultSize` bytes from a table of 4 MB.
template <typename T>
static void checkRows(const Function &gather, int64_t width,
                      int64_t resultSize = 4 << 20) {
  SCOPED_TRACE(width);
  int64_t rowSize = width * static_cast<int64_t>(sizeof(T));
  int64_t numRows = (4 << 20) / rowSize + 1;
  int64_t numGroups = resultSize / rowSize / 7 + 1;
  std::vector<T> table = makeTable<T>(numRows * width);
  std::vector<int64_t> ids = drawIds(numGroups * 7, numRows);
  std::vector<T> expected;
  for (int64_t id : ids)
    llvm::append_range(expected,
                       llvm::ArrayRef(table).slice(id * width, width));

  auto call = [&] {
    return gather.call(
        {view(table, {numRows, width}), view(ids, {numGroups, 7, 1})});
  };
  EXPECT_TRUE(toVector<T>(unwrap(call())[0]) == expected);
  ids.back() = -1;
  ids[ids.size() / 3] = numRows;
  EXPECT_EQ(takeError<Failure>(call())->position,
            static_cast<int64_t>(ids.size() / 3));
}

TEST(ScheduleTest, RowsOfDynamicWidth) {
  Function bytes = compileRows<int8_t>("?");
  Function words = compileRows<int32_t>("?");
  for (int64_t width : {1, 3, 4, 15, 16, 21, 64, 87, 1000, 8192, 8193, 20001}) {
    checkRows<int8_t>(bytes, width);
    checkRows<int32_t>(words, width);
  }
}

TEST(ScheduleTest, RowsOfStaticWidth) {
  for (int64_t width : {1, 3, 32, 45, 8200})
    checkRows<int16_t>(compileRows<int16_t>(std::to_string(width)), width);
}

TEST(ScheduleTest, ResultsLargerThanTheCache) {
  Function dynamic = compileRows<int64_t>("?");
  for (int64_t width : {16, 17, 8200})
    checkRows<int64_t>(dynamic, width, 40 << 20);
  checkRows<int64_t>(compileRows<int64_t>("8"), 8, 40 << 20);
}

TEST(ScheduleTest, ElementwiseOnOneLongRow) {
  Function add = compile(R"(
    func.func @f(%x: tensor<?xi32>) -> tensor<?xi32> {
      %0 = arith.addi %x, %x : tensor<?xi32>
      return %0 : tensor<?xi32>
    })");
  for (int64_t size : {0, 5, 8192, 10'000'003}) {
    std::vector<int32_t> x = makeTable<int32_t>(size);
    std::vector<int32_t> sums =
        toVector<int32_t>(unwrap(add.call({view(x)}))[0]);
    EXPECT_TRUE(llvm::equal(x, sums, [](int a, int b) { return 2 * a == b; }))
        << size;
  }
}

TEST(ScheduleTest, GatherFusedIntoSum) {
  Function bag = compile(R"(
    func.func @f(%t: tensor<?x19xi32>, %i: tensor<?x?x1xi64>) -> tensor<?x19xi32> {
      %rows = tweeze.gather_nd %t[%i]
          : (tensor<?x19xi32>, tensor<?x?x1xi64>) -> tensor<?x?x19xi32>
      %c0 = arith.constant 0 : index
      %zero = arith.constant 0 : i32
      %n = tensor.dim %i, %c0 : tensor<?x?x1xi64>
      %zeros = tensor.splat %zero[%n] : tensor<?x19xi32>
      %sums = linalg.reduce { arith.addi } ins(%rows : tensor<?x?x19xi32>)
          outs(%zeros : tensor<?x19xi32>) dimensions = [1]
      return %sums : tensor<?x19xi32>
    })");
  constexpr int64_t kWidth = 19;
  constexpr int64_t kRows = 40'000;
  constexpr int64_t kBags = 5'001;
  std::vector<int32_t> table = makeTable<int32_t>(kRows * kWidth);
  for (int64_t bagSize : {0, 1, 13}) {
    std::vector<int64_t> ids = drawIds(kBags * bagSize, kRows);
    std::vector<int32_t> expected(kBags * kWidth);
    for (int64_t i = 0; i < kBags * bagSize; ++i)
      for (int64_t j = 0; j < kWidth; ++j)
        expected[i / bagSize * kWidth + j] += table[ids[i] * kWidth + j];
    auto results = unwrap(bag.call(
        {view(table, {kRows, kWidth}), view(ids, {kBags, bagSize, 1})}));
    EXPECT_TRUE(toVector<int32_t>(results[0]) == expected) << bagSize;
  }
}
