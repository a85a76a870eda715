//===- CoreImports.cpp - Ops that have a counterpart in the dialect -------===//

#include "Dialect/IR/Shapes.h"
#include "Import/OpImport.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tweeze;

static Value importConstant(OpImport &b) {
  auto value = dyn_cast_if_present<DenseElementsAttr>(b.getAttr("value"));
  if (!value || !isa<RankedTensorType>(value.getType()))
    return b.decline("its value is not a dense tensor");
  auto type = cast<ShapedType>(getNativeType(value.getType()));
  if (isStringTensor(type))
    value = DenseElementsAttr::get(type, value.getRawStringData());
  if (type.getElementType().isSignlessIntOrIndexOrFloat())
    return arith::ConstantOp::create(b, value);
  return ConstantOp::create(b, value);
}

/// Builds a gather of the first operand by the second.
static Value buildGather(OpImport &b, int64_t batchRank, OutOfBounds mode) {
  GatherNdOp::Properties properties;
  properties.setBatchDims(b.getI64IntegerAttr(batchRank));
  // The declared type settles a dynamic depth.
  SmallVector<Type> types;
  if (b.getResultType().hasRank())
    types.push_back(b.getResultType());
  else if (failed(GatherNdOp::inferReturnTypes(
               b.getContext(), b.getLoc(),
               GatherNdOp::Adaptor(b.operands, nullptr, properties), types)))
    return nullptr;
  return GatherNdOp::create(b, types.front(), b.operands[0], b.operands[1],
                            batchRank, mode);
}

static std::optional<OutOfBounds> getPolicy(OpImport &b) {
  StringRef policy = b.getString("bad_indices_policy");
  if (policy.empty() || policy == "DEFAULT")
    return OutOfBounds::Default;
  if (policy == "ERROR")
    return OutOfBounds::Error;
  if (policy == "IGNORE")
    return OutOfBounds::Zero;
  b.decline("bad_indices_policy is '" + policy +
            "', but expected DEFAULT, ERROR or IGNORE");
  return std::nullopt;
}

static Value importTfGather(OpImport &b) {
  std::optional<OutOfBounds> mode = getPolicy(b);
  return mode ? buildGather(b, /*batchRank=*/0, *mode) : nullptr;
}

static Value importTflGather(OpImport &b) {
  return buildGather(b, /*batchRank=*/0, OutOfBounds::Error);
}

static Value importOnnxGather(OpImport &b) {
  return buildGather(b, b.getInteger("batch_dims"), OutOfBounds::Wrap);
}

/// Moves the gathered dimensions to the front, gathers, and puts back the unit
/// dimensions that the result may have in their place.
static Value importTensorGather(OpImport &b) {
  ArrayRef<int64_t> gathered = cast<tensor::GatherOp>(b.op).getGatherDims();
  Value source = b.operands[0];
  Value indices = b.operands[1];
  Values extents = b.getExtents(source);
  SmallVector<int64_t> order(gathered);
  Values resultExtents = b.getExtents(indices);
  resultExtents.pop_back();
  for (auto [dim, extent] : llvm::enumerate(extents)) {
    bool isGathered = llvm::is_contained(gathered, static_cast<int64_t>(dim));
    resultExtents.push_back(isGathered ? b.index(1) : extent);
    if (!isGathered)
      order.push_back(static_cast<int64_t>(dim));
  }

  if (!llvm::is_sorted(order)) {
    Values moved =
        llvm::map_to_vector(order, [&](int64_t dim) { return extents[dim]; });
    source = b.rearrange(
        source, OpImport::getDomain(moved), [&](ArrayRef<Value> at) {
          Values from(at.size());
          for (auto [dim, coordinate] : llvm::zip_equal(order, at))
            from[dim] = coordinate;
          return from;
        });
  }
  Value result = GatherNdOp::create(b, source, indices);
  if (getShape(result).size() == b.getResultType().getShape().size())
    return result;
  return b.reshape(result, OpImport::getDomain(resultExtents));
}

static Value importScatter(OpImport &b) {
  std::optional<OutOfBounds> mode = getPolicy(b);
  if (!mode)
    return nullptr;
  if (!b.getResultType().hasRank())
    return b.decline("its result has no rank");
  return ScatterNdOp::create(b, b.getResultType(), b.operands[0], b.operands[1],
                             b.operands[2], /*batch_dims=*/0, *mode);
}

static std::optional<StringUnit> getUnit(OpImport &b) {
  StringRef unit = b.getString("unit");
  if (unit.empty() || unit == "BYTE")
    return StringUnit::Byte;
  if (unit == "UTF8_CHAR")
    return StringUnit::Utf8;
  b.decline("unit is '" + unit + "', but expected BYTE or UTF8_CHAR");
  return std::nullopt;
}

static Value importSubstr(OpImport &b) {
  std::optional<StringUnit> unit = getUnit(b);
  SmallVector<Type> types;
  SubstrOp::Properties properties;
  if (!unit || failed(SubstrOp::inferReturnTypes(
                   b.getContext(), b.getLoc(),
                   SubstrOp::Adaptor(b.operands, nullptr, properties), types)))
    return nullptr;
  return SubstrOp::create(b, types.front(), b.operands[0], b.operands[1],
                          b.operands[2], *unit);
}

/// Returns the type of a result that has one element for each of the operand.
static Type getElementwiseType(OpImport &b) {
  return b.getResultType().clone(getShape(b.operands[0]));
}

static Value importLength(OpImport &b) {
  std::optional<StringUnit> unit = getUnit(b);
  if (!unit)
    return nullptr;
  return LengthOp::create(b, getElementwiseType(b), b.operands[0], *unit);
}

static Value importToNumber(OpImport &b) {
  return ToNumberOp::create(b, getElementwiseType(b), b.operands[0],
                            /*default_value=*/Value());
}

void tweeze::addCoreImports(Importers &importers) {
  importers["onnx.Constant"] = {0, importConstant};
  importers["onnx.GatherND"] = {2, importOnnxGather};
  importers["tensor.gather"] = {2, importTensorGather};
  importers["tf.Const"] = {0, importConstant};
  importers["tf.GatherNd"] = {2, importTfGather};
  importers["tf.ScatterNd"] = {3, importScatter};
  importers["tf.StringLength"] = {1, importLength};
  importers["tf.StringToNumber"] = {1, importToNumber};
  importers["tf.Substr"] = {3, importSubstr};
  importers["tfl.gather_nd"] = {2, importTflGather};
  importers["tfl.pseudo_const"] = {0, importConstant};
}
