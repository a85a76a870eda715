//===- CoreImports.cpp - Ops that have a counterpart in the dialect -------===//

#include "Dialect/IR/Shapes.h"
#include "Import/OpImport.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tweeze;

static Value buildConstant(OpImport &b, Attribute attr) {
  auto value = dyn_cast_if_present<DenseElementsAttr>(attr);
  if (!value || !isa<RankedTensorType>(value.getType()))
    return b.decline("its value is not a dense tensor");
  auto type = cast<ShapedType>(getNativeType(value.getType()));
  if (isStringTensor(type))
    value = DenseElementsAttr::get(type, value.getRawStringData());
  if (type.getElementType().isSignlessIntOrIndexOrFloat())
    return arith::ConstantOp::create(b, value);
  return ConstantOp::create(b, value);
}

static Value importConstant(OpImport &b) {
  return buildConstant(b, b.getAttr("value"));
}

/// Returns one of ONNX's numbers or strings as an element of `type`, or null.
static Attribute toElement(Attribute item, Type type) {
  if (auto integer = dyn_cast<IntegerAttr>(item);
      integer && integer.getValue().getSignificantBits() <= 64 &&
      type.isInteger())
    return IntegerAttr::get(type, integer.getValue().sextOrTrunc(64));
  if (auto number = dyn_cast<FloatAttr>(item); number && type.isF32())
    return FloatAttr::get(type, number.getValueAsDouble());
  return isa<StringAttr>(item) && isa<StringType>(type) ? item : nullptr;
}

/// Builds the constant that a `value_int`, a `value_strings` or the like gives.
static Value buildOnnxList(OpImport &b, StringRef name) {
  Type element = StringType::get(b.getContext());
  if (!name.contains("string"))
    element = name.contains("int") ? Type(b.getI64Type()) : b.getF32Type();
  Attribute value = b.getAttr(name);
  auto list = dyn_cast<ArrayAttr>(value);
  auto items = llvm::map_to_vector(
      list ? list.getValue() : ArrayRef(value),
      [&](Attribute item) { return toElement(item, element); });
  if (!!list != name.ends_with("s") || llvm::is_contained(items, Attribute()))
    return b.decline("its " + name + " does not hold what the name says");
  SmallVector<int64_t> shape(list ? 1 : 0, static_cast<int64_t>(items.size()));
  return buildConstant(
      b, DenseElementsAttr::get(RankedTensorType::get(shape, element), items));
}

static constexpr StringLiteral kOnnxValueNames[] = {
    "sparse_value", "value",      "value_float",  "value_floats",
    "value_int",    "value_ints", "value_string", "value_strings"};

static Value importOnnxConstant(OpImport &b) {
  auto given = llvm::filter_to_vector(
      kOnnxValueNames, [&](StringRef name) { return !!b.getAttr(name); });
  if (given.size() != 1)
    return b.decline("it has " + Twine(given.size()) + " values, and not one");
  if (given.front().starts_with("value_"))
    return buildOnnxList(b, given.front());
  Attribute value = b.getAttr(given.front());
  if (auto sparse = dyn_cast<SparseElementsAttr>(value);
      sparse && sparse.getElementType().isSignlessIntOrFloat())
    return arith::ConstantOp::create(b, sparse);
  return buildConstant(b, value);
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
  using Kind = KnownAttr::Kind;
  constexpr KnownAttr kPolicy = {"bad_indices_policy", Kind::String};
  constexpr KnownAttr kIndices = {"Tindices", Kind::ElementType};
  constexpr KnownAttr kType = {"T", Kind::ElementType};
  constexpr KnownAttr kUnit = {"unit", Kind::String};
  constexpr KnownAttr kValue = {"value", Kind::Any};

  Importer &onnxConstant = importers["onnx.Constant"] = {0, importOnnxConstant};
  for (StringLiteral name : kOnnxValueNames)
    onnxConstant.attrs.push_back({name, Kind::Any});
  importers["onnx.GatherND"] = {
      2, importOnnxGather, {{"batch_dims", Kind::Integer}}};
  importers["tensor.gather"] = {
      2,
      importTensorGather,
      {{"gather_dims", Kind::Any}, {"unique", Kind::Any}}};
  importers["tf.Const"] = {
      0, importConstant, {{"dtype", Kind::ElementType}, kValue}};
  importers["tf.GatherNd"] = {
      2, importTfGather, {kIndices, {"Tparams", Kind::ElementType}, kPolicy}};
  importers["tf.ScatterNd"] = {3, importScatter, {kType, kIndices, kPolicy}};
  importers["tf.StringLength"] = {1, importLength, {kUnit}};
  importers["tf.StringToNumber"] = {
      1, importToNumber, {{"out_type", Kind::ElementType}}};
  importers["tf.Substr"] = {3, importSubstr, {kType, kUnit}};
  importers["tfl.gather_nd"] = {2, importTflGather};
  importers["tfl.pseudo_const"] = {0, importConstant, {kValue}};
}
