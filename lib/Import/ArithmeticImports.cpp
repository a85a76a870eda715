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

template <typename FloatOp, typename IntegerOp>
static Value importBinary(OpImport &b) {
  Type type = getOperandElement(b);
  return mapElements(b, type, [&](ArrayRef<Value> x) -> Value {
    if (isa<FloatType>(type))
      return FloatOp::create(b, x[0], x[1]);
    return IntegerOp::create(b, x[0], x[1]);
  });
}

/// TensorFlow defines these as `x > y ? x : y` and `x < y ? x : y`, and a NaN
/// wins. So of two zeros the second is taken, whatever their signs.
static Value pickExtreme(OpImport &b, Value x, Value y, bool isMaximum) {
  auto [low, high] = isMaximum ? std::pair(y, x) : std::pair(x, y);
  Type type = getOperandElement(b);
  if (!isa<FloatType>(type))
    return b.select(type.isUnsignedInteger() ? b.ltUnsigned(low, high)
                                             : b.lt(low, high),
                    x, y);
  Value takesFirst =
      b.bitOr(arith::CmpFOp::create(b, arith::CmpFPredicate::OLT, low, high),
              arith::CmpFOp::create(b, arith::CmpFPredicate::UNO, x, x));
  return arith::SelectOp::create(b, takesFirst, x, y);
}

template <bool IsMaximum>
static Value importExtreme(OpImport &b) {
  return mapElements(b, getOperandElement(b), [&](ArrayRef<Value> x) {
    return pickExtreme(b, x[0], x[1], IsMaximum);
  });
}

static Value importRelu(OpImport &b) {
  return mapElements(b, getOperandElement(b), [&](ArrayRef<Value> x) {
    return pickExtreme(b, x[0], b.zero(x[0].getType()), /*isMaximum=*/true);
  });
}

static Value importRelu6(OpImport &b) {
  return mapElements(b, getOperandElement(b), [&](ArrayRef<Value> x) {
    Type type = x[0].getType();
    Value six = isa<FloatType>(type)
                    ? arith::ConstantOp::create(b, b.getFloatAttr(type, 6))
                    : b.convert(6, type);
    return pickExtreme(b,
                       pickExtreme(b, x[0], b.zero(type), /*isMaximum=*/true),
                       six, /*isMaximum=*/false);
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

/// TensorFlow reaches a float of under 32 bits by way of an f32, and so may
/// round twice.
static Type getStepTo(OpImport &b, Type type) {
  return type.getIntOrFloatBitWidth() < 32 ? b.getF32Type() : type;
}

static Value convertFloat(OpImport &b, Value x, Type type) {
  for (Type next : {getStepTo(b, type), type}) {
    unsigned from = x.getType().getIntOrFloatBitWidth();
    if (from < next.getIntOrFloatBitWidth())
      x = arith::ExtFOp::create(b, next, x);
    else if (x.getType() != next)
      x = arith::TruncFOp::create(b, next, x);
  }
  return x;
}

/// What Truncate does: clears the bits of the fraction that `type` lacks.
static Value clearExcessBits(OpImport &b, Value x, FloatType type) {
  auto from = cast<FloatType>(x.getType());
  int64_t excess = static_cast<int64_t>(from.getFPMantissaWidth()) -
                   type.getFPMantissaWidth();
  // TensorFlow truncates to bf16 from f32 alone.
  if (excess <= 0 || from.getWidth() > 64 || (type.isBF16() && !from.isF32()))
    return x;
  Value bits =
      arith::BitcastOp::create(b, b.getIntegerType(from.getWidth()), x);
  Value cleared = arith::BitcastOp::create(
      b, from, b.bitAnd(bits, -(int64_t{1} << excess)));
  // Otherwise a NaN could become an infinity.
  return arith::SelectOp::create(
      b, arith::CmpFOp::create(b, arith::CmpFPredicate::UNO, x, x), x, cleared);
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
  bool isUnsigned = from.isUnsignedInteger() || from.isInteger(1);
  return mapElements(b, to, [&](ArrayRef<Value> operands) -> Value {
    Value x = operands.front();
    if (isa<FloatType>(from)) {
      if (to.isInteger(1))
        return arith::CmpFOp::create(b, arith::CmpFPredicate::UNE, x,
                                     b.zero(from));
      if (to.isInteger())
        return truncateFloat(b, x, to);
      if (b.getInteger("Truncate") != 0)
        x = clearExcessBits(b, x, cast<FloatType>(to));
      return convertFloat(b, x, to);
    }
    if (to.isInteger(1))
      return b.ne(x, 0);
    if (to.isInteger())
      return isUnsigned ? b.convertUnsigned(x, getSignless(to))
                        : b.convert(x, getSignless(to));
    if (isUnsigned)
      x = arith::UIToFPOp::create(b, getStepTo(b, to), x);
    else
      x = arith::SIToFPOp::create(b, getStepTo(b, to), x);
    return convertFloat(b, x, to);
  });
}

void tweeze::addArithmeticImports(Importers &importers) {
  using namespace arith;
  using Kind = KnownAttr::Kind;
  auto add = [&](StringRef name, int numOperands, Value (*build)(OpImport &)) {
    importers[name] = {numOperands, build, {{"T", Kind::ElementType}}};
  };
  add("tf.Add", 2, importBinary<AddFOp, AddIOp>);
  add("tf.AddV2", 2, importBinary<AddFOp, AddIOp>);
  add("tf.Div", 2, importDivide);
  add("tf.FloorDiv", 2, importFloorDivision<false>);
  add("tf.FloorMod", 2, importFloorDivision<true>);
  add("tf.Maximum", 2, importExtreme<true>);
  add("tf.Minimum", 2, importExtreme<false>);
  add("tf.Mul", 2, importBinary<MulFOp, MulIOp>);
  add("tf.Neg", 1, importNegate);
  add("tf.RealDiv", 2, importDivide);
  add("tf.Relu", 1, importRelu);
  add("tf.Relu6", 1, importRelu6);
  add("tf.Sub", 2, importBinary<SubFOp, SubIOp>);
  add("tf.ZerosLike", 1, importZerosLike);
  importers["tf.Cast"] = {1,
                          importCast,
                          {{"DstT", Kind::ElementType},
                           {"SrcT", Kind::ElementType},
                           {"Truncate", Kind::Integer}}};
}
