//===- ArithmeticImports.cpp - TensorFlow's casts and arithmetic ----------===//
//
// A result may become an index, so none is poison, whatever the data.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR/Shapes.h"
#include "Import/OpImport.h"
#include "Support/Signedness.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/IR/TypeUtilities.h"

#include <cmath>

using namespace mlir;
using namespace mlir::tweeze;

static bool isReal(Type type) {
  return type.isIntOrFloat() && !type.isSignedInteger();
}

/// Builds a kernel on the operands, which broadcast. It sees signless integers.
static Value mapElements(OpImport &b, Type resultType,
                         function_ref<Value(ArrayRef<Value>)> compute) {
  Value lhs = b.operands.front();
  Value rhs = b.operands.back();
  Type type = getElementTypeOrSelf(lhs);
  if (!isReal(type) || !isReal(resultType) || getElementTypeOrSelf(rhs) != type)
    return b.decline("only integers and floats of one type are supported");

  Values left = b.getExtents(lhs);
  Values right = b.getExtents(rhs);
  Values extents = left;
  if (lhs != rhs) {
    b.requireShape(b.canBroadcast(left, right),
                   "shape [{values}] does not broadcast with [{bound}]", right,
                   left);
    extents = getValueOrCreateConstantIndexOp(
        b, b.getLoc(), reifyBroadcast(b, b.getLoc(), lhs, rhs));
  }

  OpImport::Domain domain = OpImport::getDomain(extents);
  Values inputs = llvm::map_to_vector(
      b.operands, [&](Value x) { return b.bitcast(x, getSignless(type)); });
  Values result =
      b.map(domain, getSignless(resultType), [&](ArrayRef<Value> at) {
        return Values{compute(llvm::map_to_vector(
            inputs, [&](Value x) { return b.readBroadcast(x, domain, at); }))};
      });
  return b.bitcast(result.front(), resultType);
}

static Type getOperandElement(OpImport &b) {
  return getElementTypeOrSelf(b.operands.front());
}

template <typename FloatOp, typename SignedOp, typename UnsignedOp = SignedOp>
static Value importBinary(OpImport &b) {
  Type type = getOperandElement(b);
  return mapElements(b, type, [&](ArrayRef<Value> x) -> Value {
    if (isa<FloatType>(type))
      return FloatOp::create(b, x[0], x[1]);
    if (type.isUnsignedInteger())
      return UnsignedOp::create(b, x[0], x[1]);
    return SignedOp::create(b, x[0], x[1]);
  });
}

static Value importDivide(OpImport &b) {
  if (!isa<FloatType>(getOperandElement(b)))
    return b.decline("only floats are supported");
  return mapElements(b, getOperandElement(b), [&](ArrayRef<Value> x) {
    return arith::DivFOp::create(b, x[0], x[1]);
  });
}

/// Imports the quotient or the remainder of a division that rounds down.
template <bool IsRemainder>
static Value importFloorDivision(OpImport &b) {
  Type type = getOperandElement(b);
  if (!type.isInteger() || type.isInteger(1))
    return b.decline("only integers are supported");
  Value isDefined = mapElements(
      b, b.getI1Type(), [&](ArrayRef<Value> x) { return b.ne(x[1], 0); });
  if (!isDefined)
    return nullptr;
  RequireOp::create(b, isDefined, Requirement::InvalidValue,
                    "integer division by zero", ValueRange(), ValueRange());

  return mapElements(b, type, [&](ArrayRef<Value> x) {
    Value divisor = b.select(b.eq(x[1], 0), 1, x[1]);
    Value quotient;
    if (type.isUnsignedInteger()) {
      quotient = b.divUnsigned(x[0], divisor);
    } else {
      // The lowest integer divided by -1 would trap.
      Value negates = b.eq(divisor, -1);
      Value floor =
          arith::FloorDivSIOp::create(b, x[0], b.select(negates, 1, divisor));
      quotient = b.select(negates, b.sub(0, floor), floor);
    }
    return IsRemainder ? b.sub(x[0], b.mul(quotient, divisor)) : quotient;
  });
}

static Value importNegate(OpImport &b) {
  return mapElements(b, getOperandElement(b), [&](ArrayRef<Value> x) -> Value {
    if (isa<FloatType>(x[0].getType()))
      return arith::NegFOp::create(b, x[0]);
    return b.sub(0, x[0]);
  });
}

static Value importZerosLike(OpImport &b) {
  return mapElements(b, getOperandElement(b),
                     [&](ArrayRef<Value> x) { return b.zero(x[0].getType()); });
}

static Value convertFloat(OpImport &b, Value x, Type type) {
  if (x.getType() == type)
    return x;
  unsigned from = x.getType().getIntOrFloatBitWidth();
  unsigned to = type.getIntOrFloatBitWidth();
  if (from < to)
    return arith::ExtFOp::create(b, type, x);
  if (from == to)
    x = arith::ExtFOp::create(b, b.getF32Type(), x);
  return arith::TruncFOp::create(b, type, x);
}

/// TensorFlow leaves a value that does not fit undefined. Here it becomes the
/// type's lowest.
static Value truncateFloat(OpImport &b, Value x, Type type) {
  bool isUnsigned = type.isUnsignedInteger();
  double limit =
      std::ldexp(1.0, static_cast<int>(type.getIntOrFloatBitWidth()) -
                          (isUnsigned ? 0 : 1));
  Value low =
      arith::ConstantOp::create(b, b.getF64FloatAttr(isUnsigned ? 0 : -limit));
  Value high = arith::ConstantOp::create(b, b.getF64FloatAttr(limit));
  x = convertFloat(b, x, b.getF64Type());
  Value fits =
      b.all({arith::CmpFOp::create(b, arith::CmpFPredicate::OGE, x, low),
             arith::CmpFOp::create(b, arith::CmpFPredicate::OLT, x, high)});
  x = arith::SelectOp::create(b, fits, x, low);
  if (isUnsigned)
    return arith::FPToUIOp::create(b, getSignless(type), x);
  return arith::FPToSIOp::create(b, type, x);
}

static Value importCast(OpImport &b) {
  Type from = getOperandElement(b);
  Type to = b.getResultType().getElementType();
  if (from == to)
    return b.operands.front();
  if (b.getInteger("Truncate") != 0)
    return b.decline("Truncate is not supported");
  bool isUnsigned = from.isUnsignedInteger() || from.isInteger(1);
  return mapElements(b, to, [&](ArrayRef<Value> operands) -> Value {
    Value x = operands.front();
    if (isa<FloatType>(from)) {
      if (to.isInteger(1))
        return arith::CmpFOp::create(b, arith::CmpFPredicate::UNE, x,
                                     b.zero(from));
      return to.isInteger() ? truncateFloat(b, x, to) : convertFloat(b, x, to);
    }
    if (to.isInteger(1))
      return b.ne(x, 0);
    if (to.isInteger())
      return isUnsigned ? b.convertUnsigned(x, getSignless(to))
                        : b.convert(x, getSignless(to));
    if (isUnsigned)
      return arith::UIToFPOp::create(b, to, x);
    return arith::SIToFPOp::create(b, to, x);
  });
}

void tweeze::addArithmeticImports(Importers &importers) {
  using namespace arith;
  importers["tf.Add"] = {2, importBinary<AddFOp, AddIOp>};
  importers["tf.AddV2"] = {2, importBinary<AddFOp, AddIOp>};
  importers["tf.Cast"] = {1, importCast};
  importers["tf.Div"] = {2, importDivide};
  importers["tf.FloorDiv"] = {2, importFloorDivision<false>};
  importers["tf.FloorMod"] = {2, importFloorDivision<true>};
  importers["tf.Maximum"] = {2, importBinary<MaximumFOp, MaxSIOp, MaxUIOp>};
  importers["tf.Minimum"] = {2, importBinary<MinimumFOp, MinSIOp, MinUIOp>};
  importers["tf.Mul"] = {2, importBinary<MulFOp, MulIOp>};
  importers["tf.Neg"] = {1, importNegate};
  importers["tf.RealDiv"] = {2, importDivide};
  importers["tf.Sub"] = {2, importBinary<SubFOp, SubIOp>};
  importers["tf.ZerosLike"] = {1, importZerosLike};
}
