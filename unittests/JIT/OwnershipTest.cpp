//===- OwnershipTest.cpp - What is written, copied and freed --------------===//

#include "Helpers.h"

#include <malloc.h>
#include <sys/mman.h>

using namespace mlir::tweeze;
using namespace mlir::tweeze::test;
using testing::ElementsAre;

static const Tensor &getBytes(const AnyTensor &strings) {
  return std::get<StringTensor>(strings).bytes;
}

TEST(OwnershipTest, ArgumentsAreNeverWritten) {
  Function function = compile(R"(
    func.func @f(%t: tensor<4xi32>, %n: index) -> (tensor<4xi32>, tensor<4xi32>) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %seven = arith.constant 7 : i32
      %doubled = linalg.add ins(%t, %t : tensor<4xi32>, tensor<4xi32>)
          outs(%t : tensor<4xi32>) -> tensor<4xi32>
      %patched = scf.for %i = %c0 to %n step %c1 iter_args(%a = %t) -> tensor<4xi32> {
        %b = tensor.insert %seven into %a[%i] : tensor<4xi32>
        scf.yield %b : tensor<4xi32>
      }
      return %doubled, %patched : tensor<4xi32>, tensor<4xi32>
    })");
  // A write to this page would be a crash.
  constexpr size_t kSize = 4 * sizeof(int32_t);
  void *page = mmap(nullptr, kSize, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  llvm::copy(llvm::ArrayRef{1, 2, 3, 4}, static_cast<int32_t *>(page));
  ASSERT_EQ(mprotect(page, kSize, PROT_READ), 0);

  std::vector<int64_t> count = {2};
  auto results = unwrap(function.call(
      {Tensor::view(ElementType::I32, 4, page), view(count, {})}));
  EXPECT_THAT(toVector<int32_t>(results[0]), ElementsAre(2, 4, 6, 8));
  EXPECT_THAT(toVector<int32_t>(results[1]), ElementsAre(7, 7, 3, 4));
  munmap(page, kSize);
}

TEST(OwnershipTest, BytesMoveOnlyWhenPacked) {
  Function function = compile(R"(
    !s = tensor<?x!tweeze.string>
    func.func @f(%words: !s, %ids: tensor<?x1xi64>, %at: tensor<?xi64>)
        -> (!s, !s, tensor<?xi8>) {
      %picked = tweeze.gather_nd %words[%ids] : (!s, tensor<?x1xi64>) -> !s
      %cut = tweeze.substr %picked, %at, %at unit(utf8)
          : (!s, tensor<?xi64>, tensor<?xi64>) -> !s
      %offsets, %bytes = tweeze.pack %cut : (!s) -> (tensor<?xi32>, tensor<?xi8>)
      return %picked, %cut, %bytes : !s, !s, tensor<?xi8>
    })");
  StringTensor words = unwrap(StringTensor::create({2}, {"niño", "sol"}));
  std::vector<int64_t> ids = {1, 0};
  std::vector<int64_t> at = {1, 2};
  auto results = unwrap(function.call({words, view(ids, {2, 1}), view(at)}));

  EXPECT_THAT(toStrings(results[1]), ElementsAre("o", "ño"));
  for (const AnyTensor &strings : {results[0], results[1]}) {
    EXPECT_EQ(getBytes(strings).getData(), words.bytes.getData());
    EXPECT_EQ(getBytes(strings).getStorage().ownership, Ownership::Borrowed);
  }
  const auto &packed = std::get<Tensor>(results[2]);
  EXPECT_EQ(packed.getStorage().ownership, Ownership::Owned);
  EXPECT_EQ(llvm::StringRef(static_cast<const char *>(packed.getData()),
                            packed.getNumElements()),
            "oño");
}

TEST(OwnershipTest, LoopsAndRecordsCopyNoBytes) {
  Function function = compile(R"(
    !s = tensor<?x!tweeze.string>
    func.func @f(%words: !s, %records: tensor<?x2xi8>, %n: index) -> (!s, !s) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %one = arith.constant dense<1> : tensor<i32>
      %rest = arith.constant dense<-1> : tensor<i32>
      %fields = tweeze.from_records %records : (tensor<?x2xi8>) -> !s
      %x, %y = scf.for %i = %c0 to %n step %c1 iter_args(%p = %words, %q = %fields)
          -> (!s, !s) {
        %cut = tweeze.substr %p, %one, %rest : (!s, tensor<i32>, tensor<i32>) -> !s
        scf.yield %q, %cut : !s, !s
      }
      return %x, %y : !s, !s
    })");
  StringTensor words = unwrap(StringTensor::create({1}, {"hello"}));
  std::vector<int8_t> records = {'a', 'b', 'c', 'd'};
  std::vector<int64_t> count = {3};
  auto results =
      unwrap(function.call({words, view(records, {2, 2}), view(count, {})}));
  EXPECT_THAT(toStrings(results[0]), ElementsAre("b", "d"));
  EXPECT_THAT(toStrings(results[1]), ElementsAre("llo"));
  EXPECT_EQ(getBytes(results[0]).getData(), records.data());
  EXPECT_EQ(getBytes(results[1]).getData(), words.bytes.getData());
}

TEST(OwnershipTest, ResultsKeepWhatTheyShowAlive) {
  constexpr llvm::StringLiteral kSource = R"(
    !s = tensor<1x!tweeze.string>
    func.func @f(%words: !s) -> (!s, !s) {
      %fixed = tweeze.constant dense<"constant"> : !s
      return %words, %fixed : !s, !s
    })";
  std::weak_ptr<const void> argument;
  auto results = [&] {
    StringTensor words = unwrap(StringTensor::create({1}, {"argument"}));
    argument = words.bytes.getStorage().keepAlive;
    return unwrap(compile(kSource).call({words}));
  }();
  EXPECT_THAT(toStrings(results[0]), ElementsAre("argument"));
  EXPECT_THAT(toStrings(results[1]), ElementsAre("constant"));
  EXPECT_EQ(getBytes(results[1]).getStorage().ownership, Ownership::Constant);
  EXPECT_FALSE(argument.expired());
  results.clear();
  EXPECT_TRUE(argument.expired());
}

TEST(OwnershipTest, NothingLeaksOnSuccessOrFailure) {
  Function function = compile(R"(
    !v = tensor<?xi64>
    func.func @f(%next: !v, %n: index, %size: index) -> (!v, !v, !v) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %end = scf.for %i = %c0 to %n step %c1 iter_args(%at = %next) -> !v {
        %count = tensor.dim %at, %c0 : !v
        %ids = tensor.expand_shape %at [[0, 1]] output_shape [%count, 1]
            : !v into tensor<?x1xi64>
        %step = tweeze.gather_nd %next[%ids] : (!v, tensor<?x1xi64>) -> !v
        scf.yield %step : !v
      }
      %extra = tensor.empty(%size) : !v
      return %end, %end, %extra : !v, !v, !v
    })");
  std::vector<int64_t> chain = {1, 2, 3, 4, 5, 6, 7, 99};
  std::vector<int64_t> cycle = {1, 2, 3, 4, 5, 6, 7, 0};
  auto run = [&](const std::vector<int64_t> &next, int64_t size) {
    std::vector<int64_t> steps = {5};
    std::vector<int64_t> sizes = {size};
    return function.call({view(next), view(steps, {}), view(sizes, {})});
  };
  auto runAll = [&] {
    EXPECT_EQ(toVector<int64_t>(unwrap(run(cycle, 1))[1]).front(), 6);
    EXPECT_EQ(takeError<Failure>(run(chain, 1))->kind, FailureKind::OutOfRange);
    EXPECT_EQ(takeError<Failure>(run(cycle, int64_t(1) << 58))->kind,
              FailureKind::OutOfMemory);
  };

  // malloc's per-thread cache counts as memory in use, so fill it first.
  for (int i = 0; i < 100; ++i)
    runAll();
  size_t inUse = mallinfo2().uordblks;
  for (int i = 0; i < 1000; ++i)
    runAll();
  EXPECT_LT(mallinfo2().uordblks, inUse + 8000);
}
