//===- Source.cpp - A case as MLIR ----------------------------------------===//

#include "Case.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace mlir::tweeze;
using namespace mlir::tweeze::conformance;

using Shape = SmallVector<int64_t, 4>;
static constexpr int64_t kDynamic = TensorSpec::kDynamic;

// A case whose shapes break the rules still needs a result type, so the next
// two functions give the nearest thing to one for any shapes.

static Shape getGatherShape(const Case &testCase) {
  ArrayRef<int64_t> params = getShape(testCase.inputs[0]);
  ArrayRef<int64_t> indices = getShape(testCase.inputs[1]);
  if (indices.empty())
    return {};
  size_t numIndexed = std::max<int64_t>(testCase.batchDims, 0) +
                      testCase.declaredDepth.value_or(indices.back());
  Shape shape(indices.drop_back());
  append_range(shape, params.drop_front(std::min(numIndexed, params.size())));
  return shape;
}

static Shape getSubstrShape(const Case &testCase) {
  ArrayRef<int64_t> longer = getShape(testCase.inputs[0]);
  ArrayRef<int64_t> shorter = getShape(testCase.inputs[1]);
  if (longer.size() < shorter.size())
    std::swap(longer, shorter);
  Shape shape(longer);
  for (auto [extent, other] : zip(reverse(shape), reverse(shorter)))
    if (extent == 1)
      extent = other;
  return shape;
}

static Shape hideExtents(ArrayRef<int64_t> shape, Shapes shapes) {
  return shapes == Shapes::Static ? Shape(shape)
                                  : Shape(shape.size(), kDynamic);
}

static std::string getType(ArrayRef<int64_t> shape, StringRef elementType) {
  std::string type = "tensor<";
  for (int64_t extent : shape)
    type += (extent == kDynamic ? "?" : std::to_string(extent)) + "x";
  return type + elementType.str() + ">";
}

std::string conformance::buildSource(const Case &testCase, Shapes shapes,
                                     StringRef functionName) {
  bool isGather = testCase.op == "gather_nd";
  SmallVector<std::string> types;
  SmallVector<std::string> arguments;
  for (auto [index, input, elementType] :
       enumerate(testCase.inputs, testCase.inputElementTypes)) {
    Shape shape = hideExtents(getShape(input), shapes);
    if (isGather && index == 1 && !shape.empty())
      shape.back() = testCase.declaredDepth ? kDynamic : getShape(input).back();
    types.push_back(getType(shape, elementType));
    arguments.push_back(formatv("%arg{0}: {1}", index, types.back()));
  }
  Shape result = isGather ? getGatherShape(testCase) : getSubstrShape(testCase);

  return formatv(
      R"(func.func @{0}({1}) -> {2} {{
  %result = tweeze.{3} {4}{5} : ({6}) -> {2}
  return %result : {2}
}
)",
      functionName, iterator_range(arguments),
      getType(hideExtents(result, shapes), testCase.inputElementTypes.front()),
      testCase.op, isGather ? "%arg0[%arg1]" : "%arg0, %arg1, %arg2",
      testCase.clauses, iterator_range(types));
}
