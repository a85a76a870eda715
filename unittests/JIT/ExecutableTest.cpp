//===- ExecutableTest.cpp - Compiling, and checking arguments -------------===//

#include "Helpers.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "tweeze/InitAll.h"

#include <complex>

using namespace mlir::tweeze;
using namespace mlir::tweeze::test;
using testing::ElementsAre;
using testing::HasSubstr;

static std::string getCompileError(llvm::StringRef source) {
  return takeError<CompileError>(Executable::compile(source))->message();
}

TEST(ExecutableTest, BadIRGivesDiagnostics) {
  EXPECT_THAT(getCompileError("func.func @f() {\n  tweeze.nothing\n}"),
              HasSubstr("<source>:2:3: error:"));
  EXPECT_THAT(getCompileError("func.func @f(%x: tensor<2xi3>) { return }"),
              HasSubstr("argument 0 of @f has type 'tensor<2xi3>'"));
  EXPECT_THAT(getCompileError(R"(
                func.func private @abort()
                func.func @f() {
                  call @abort() : () -> ()
                  return
                })"),
              HasSubstr("@abort is called, but has no body"));
}

TEST(ExecutableTest, OnlyPublicFunctionsAreOffered) {
  Executable executable = unwrap(Executable::compile(
      "func.func @shown() { return } func.func private @hidden() { return }"));
  EXPECT_EQ(
      takeError<ArgumentError>(executable.getFunction("hidden"))->message(),
      "there is no public function @hidden; the module has @shown");
  EXPECT_TRUE(unwrap(unwrap(executable.getFunction("shown")).call({})).empty());
}

TEST(ExecutableTest, OutlivesTheModuleThatItWasMadeFrom) {
  Function gather = [] {
    mlir::DialectRegistry registry;
    registerDialects(registry);
    mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
    auto module =
        mlir::parseSourceString<mlir::ModuleOp>(kGatherPoints, &context);
    return unwrap(unwrap(Executable::compile(*module)).getFunction("gather"));
  }();
  std::vector<int32_t> table = {7, 8};
  std::vector<int64_t> ids = {1};
  auto results = unwrap(gather.call({view(table), view(ids, {1, 1})}));
  EXPECT_THAT(toVector<int32_t>(results[0]), ElementsAre(8));
}

TEST(ExecutableTest, ArgumentsAreChecked) {
  Function gather = compile(kGatherPoints);
  std::vector<int32_t> table = {7, 8};
  std::vector<int64_t> ids = {1, 0};
  auto getError = [&](llvm::ArrayRef<AnyTensor> arguments) {
    return takeError<ArgumentError>(gather.call(arguments))->message();
  };
  EXPECT_EQ(getError({view(table)}), "@gather takes 2 argument(s), but got 1");
  EXPECT_EQ(getError({view(ids), view(ids, {2, 1})}),
            "argument 0 of @gather is a tensor<2xi64>, but expected "
            "tensor<?xi32>");
  EXPECT_THAT(getError({view(table), view(ids, {1, 2})}),
              HasSubstr("argument 1 of @gather is a tensor<1x2xi64>"));
  EXPECT_THAT(getError({view(table), view(ids, {-2, 1})}),
              HasSubstr("tensor<-2x1xi64>"));
  EXPECT_THAT(getError({unwrap(StringTensor::create({1}, {"a"})), view(ids)}),
              HasSubstr("is a tensor<1x!tweeze.string>"));
}

TEST(ExecutableTest, FailureHoldsTheFirstOffender) {
  std::vector<int32_t> table = {7, 8};
  std::vector<int64_t> ids = {1, -3, 2};
  std::unique_ptr<Failure> failure = takeError<Failure>(
      compile(kGatherPoints).call({view(table), view(ids, {3, 1})}));
  EXPECT_EQ(failure->kind, FailureKind::OutOfRange);
  EXPECT_EQ(failure->position, 1);
  EXPECT_THAT(failure->details.values, ElementsAre(-3));
  EXPECT_THAT(failure->details.bound, ElementsAre(2));
  EXPECT_EQ(failure->message(), "<source>:3:10: gather_nd: indices[1] = [-3] "
                                "is outside params shape [2]");
}

TEST(ExecutableTest, SpansOfStringArgumentsAreChecked) {
  Function identity = compile(R"(
    func.func @f(%s: tensor<?x!tweeze.string>) -> tensor<?x!tweeze.string> {
      return %s : tensor<?x!tweeze.string>
    })");
  std::vector<int64_t> begins = {0, 1};
  std::vector<int64_t> ends = {2, 3};
  std::vector<int8_t> bytes = {'a', 'b'};
  EXPECT_EQ(takeError<Failure>(identity.call({StringTensor{
                                   view(begins), view(ends), view(bytes)}}))
                ->position,
            1);
}

TEST(ExecutableTest, ScalarsCrossBothWays) {
  Function swap = compile(R"(
    func.func @f(%z: complex<f32>, %n: i16) -> (i16, complex<f32>) {
      return %n, %z : i16, complex<f32>
    })");
  std::complex<float> z(1.5F, -2.0F);
  std::vector<int16_t> n = {-9};
  auto results = unwrap(
      swap.call({Tensor::view(ElementType::Complex64, {}, &z), view(n, {})}));
  EXPECT_EQ(toVector<int16_t>(results[0]), n);
  EXPECT_THAT(toVector<std::complex<float>>(results[1]), ElementsAre(z));
}

TEST(ExecutableTest, StridedArgumentsAreRead) {
  Executable executable = unwrap(Executable::compile(R"(
    func.func @copied(%t: tensor<?x?xi32>, %i: tensor<1xi64>) -> tensor<?xi32> {
      %0 = tweeze.gather_nd %t[%i] : (tensor<?x?xi32>, tensor<1xi64>) -> tensor<?xi32>
      return %0 : tensor<?xi32>
    }
    func.func @in_place(%t: tensor<?x?xi32> {tweeze.strided}, %i: tensor<1xi64>)
        -> tensor<?xi32> {
      %0 = call @copied(%t, %i) : (tensor<?x?xi32>, tensor<1xi64>) -> tensor<?xi32>
      return %0 : tensor<?xi32>
    })"));
  std::vector<int32_t> table = {0, 1, 2, 3, 4, 5};
  std::vector<int64_t> row = {1};
  Tensor turned =
      Tensor::view(ElementType::I32, {2, 3}, {1, -2}, &table[4], {});
  for (const Function &function : executable.getFunctions())
    EXPECT_THAT(
        toVector<int32_t>(unwrap(function.call({turned, view(row)}))[0]),
        ElementsAre(5, 3, 1));

  // A copy of this view would not fit in memory.
  Tensor huge = Tensor::view(ElementType::I32, {int64_t(1) << 50, 2}, {0, 1},
                             table.data(), {});
  auto results = unwrap(executable.getFunctions()[1].call({huge, view(row)}));
  EXPECT_THAT(toVector<int32_t>(results[0]), ElementsAre(0, 1));
}
