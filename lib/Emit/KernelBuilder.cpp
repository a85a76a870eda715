//===- KernelBuilder.cpp - Kernels that suit their target -----------------===//

#include "Emit/KernelBuilder.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::tweeze;

Value KernelBuilder::hint(Value condition, bool expected) {
  if (!useVectors || matchPattern(condition, m_Constant()))
    return condition;
  return LLVM::ExpectOp::create(*this, condition, boolean(expected));
}

Values KernelBuilder::chooseExactly(Value condition,
                                    function_ref<Values()> buildThen,
                                    function_ref<Values()> buildElse) {
  SmallVector<Type> types;
  auto toBits = [&](Values values) {
    types = llvm::to_vector(ValueRange(values).getTypes());
    for (Value &value : values)
      if (auto type = dyn_cast<FloatType>(value.getType());
          type && type.getWidth() < 32)
        value = createOrFold<arith::BitcastOp>(getIntegerType(type.getWidth()),
                                               value);
    return values;
  };
  Values chosen = ifElse(
      condition, [&] { return toBits(buildThen()); },
      [&] { return toBits(buildElse()); });
  for (auto [value, type] : llvm::zip_equal(chosen, types))
    if (value.getType() != type)
      value = arith::BitcastOp::create(*this, type, value);
  return chosen;
}
