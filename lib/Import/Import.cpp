//===- Import.cpp - Replacing foreign ops, one by one ---------------------===//
//
// Each replacement is cast back to the type that the op had, and the next
// import looks through that cast. So the IR is valid after every step, and
// casts remain only next to the ops that are left.
//
//===----------------------------------------------------------------------===//

#include "Import/OpImport.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Iterators.h"
#include "tweeze/Import/Passes.h"

namespace mlir::tweeze {
#define GEN_PASS_DEF_IMPORTPASS
#include "tweeze/Import/Passes.h.inc"
} // namespace mlir::tweeze

using namespace mlir;
using namespace mlir::tweeze;
using Kind = KnownAttr::Kind;

static bool isForeign(Operation *op) {
  return isa<tensor::GatherOp>(op) ||
         llvm::is_contained({"onnx", "tf", "tfl"},
                            op->getName().getDialectNamespace());
}

static bool isNamed(Operation *op, StringRef name) {
  return op && op->getName().getStringRef() == name;
}

static const Importers &getImporters() {
  static const Importers importers = [] {
    Importers all;
    addArithmeticImports(all);
    addCoreImports(all);
    addShapeImports(all);
    return all;
  }();
  return importers;
}

/// Returns `value` as it was before casts hid its strings or its rank.
static Value skipCasts(Value value) {
  auto retyped = value.getDefiningOp<UnrealizedConversionCastOp>();
  if (retyped && retyped->getNumOperands() == 1 &&
      retyped->getOperand(0).getType() == getNativeType(value.getType()))
    value = retyped->getOperand(0);
  if (auto reshaped = value.getDefiningOp<tensor::CastOp>();
      reshaped && !reshaped.getType().hasRank())
    return reshaped.getSource();
  return value;
}

static bool canCast(Type from, Type to) {
  return from == to || tensor::CastOp::areCastCompatible(getNativeType(from),
                                                         getNativeType(to));
}

static Value buildCast(OpBuilder &builder, Location loc, Value value,
                       Type type) {
  auto retype = [&](Type to) {
    if (value.getType() != to)
      value = UnrealizedConversionCastOp::create(builder, loc, to, value)
                  .getResult(0);
  };
  if (value.getType() == type)
    return value;
  value = skipCasts(value);
  retype(getNativeType(value.getType()));
  if (value.getType() != getNativeType(type))
    value = tensor::CastOp::create(builder, loc, getNativeType(type), value);
  retype(type);
  return value;
}

/// Upstream's cast of numbers checks nothing, so this does.
static Value buildCheckedCast(OpImport &b, Value value, Type type,
                              StringRef what) {
  auto wanted = dyn_cast<RankedTensorType>(type);
  if (!wanted || value.getType() == type || isStringTensor(getNativeType(type)))
    return buildCast(b, b.getLoc(), value, type);
  value = skipCasts(value);
  if (!isa<RankedTensorType>(value.getType()))
    value = buildCast(b, b.getLoc(), value,
                      wanted.clone(SmallVector<int64_t>(wanted.getRank(),
                                                        ShapedType::kDynamic)));
  for (auto [extent, declared] :
       llvm::zip_equal(b.getExtents(value), wanted.getShape()))
    if (ShapedType::isStatic(declared))
      b.requireShape(
          b.eq(extent, declared),
          what + " has an extent of {values}, but its type needs {bound}",
          extent, b.index(declared));
  return buildCast(b, b.getLoc(), value, type);
}

static Value buildReplacement(OpImport &b, const Importer &importer) {
  Operation *op = b.op;
  auto numOperands = static_cast<int>(op->getNumOperands());
  if (importer.numOperands == Importer::kOneOrMore
          ? numOperands == 0
          : numOperands != importer.numOperands)
    return b.decline("it has the wrong number of operands");
  if (failed(verifyForeignAttrs(op, importer.attrs)))
    return nullptr;
  if (op->getNumResults() != 1 || !isa<TensorType>(op->getResult(0).getType()))
    return b.decline("it does not give one tensor");
  for (Value operand : op->getOperands()) {
    operand = skipCasts(operand);
    auto type = dyn_cast<RankedTensorType>(getNativeType(operand.getType()));
    if (!type || type.getEncoding())
      return b.decline("an operand is not a plain ranked tensor");
    if (!isa<IntegerType, IndexType, FloatType, ComplexType, StringType>(
            type.getElementType()))
      return b.decline("an operand holds neither numbers nor strings");
    b.operands.push_back(buildCast(b, b.getLoc(), operand, type));
  }

  Value result = importer.build(b);
  if (!result)
    return nullptr;
  for (Operation &built : *b.getBlock())
    if (failed(built.getName().verifyInvariants(&built)))
      return nullptr;
  if (!canCast(result.getType(), b.getResultType()))
    return b.decline("its result's type does not follow from its operands");
  return buildCheckedCast(b, result, op->getResult(0).getType(), "the result");
}

static LogicalResult importCall(Operation *op) {
  // All but `f` repeat types, or tell TensorFlow how to run the function.
  if (failed(verifyForeignAttrs(op, {{"Tin", Kind::Any},
                                     {"Tout", Kind::Any},
                                     {"config", Kind::String},
                                     {"config_proto", Kind::String},
                                     {"executor_type", Kind::String},
                                     {"f", Kind::Any}})))
    return failure();
  auto name = dyn_cast_if_present<FlatSymbolRefAttr>(getForeignAttr(op, "f"));
  auto callee =
      name ? SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(op, name)
           : nullptr;
  auto fits = [](Value operand, Type type) {
    return canCast(skipCasts(operand).getType(), type);
  };
  if (!callee ||
      !llvm::equal(op->getOperands(), callee.getArgumentTypes(), fits) ||
      !llvm::equal(callee.getResultTypes(), op->getResultTypes(), canCast))
    return emitError(op->getLoc(),
                     "it does not match a function of the module");

  OpImport b(op, op->getBlock());
  b.setInsertionPoint(op);
  Values operands;
  for (auto [operand, type] :
       llvm::zip_equal(op->getOperands(), callee.getArgumentTypes()))
    operands.push_back(buildCheckedCast(b, operand, type, "an argument"));
  auto call = func::CallOp::create(b, callee, operands);
  for (auto [from, to] : llvm::zip_equal(op->getResults(), call.getResults()))
    from.replaceAllUsesWith(
        buildCheckedCast(b, to, from.getType(), "a result"));
  return success();
}

/// Unlike func's, ONNX's return may give a type that differs from its
/// function's in which extents are known.
static LogicalResult importReturn(Operation *op) {
  if (failed(verifyForeignAttrs(op, {})))
    return failure();
  auto function = dyn_cast<func::FuncOp>(op->getParentOp());
  auto fits = [](Value operand, Type type) {
    return canCast(skipCasts(operand).getType(), type);
  };
  if (!function || op->getNextNode() || op->getNumResults() != 0 ||
      op->getNumSuccessors() != 0 ||
      !llvm::equal(op->getOperands(), function.getResultTypes(), fits))
    return emitError(op->getLoc(), "it does not end a function of its type");

  OpImport b(op, op->getBlock());
  b.setInsertionPoint(op);
  Values results;
  for (auto [operand, type] :
       llvm::zip_equal(op->getOperands(), function.getResultTypes()))
    results.push_back(buildCheckedCast(b, operand, type, "a result"));
  func::ReturnOp::create(b, results);
  return success();
}

/// Replaces the uses of `op`, or emits the reason why it cannot.
static LogicalResult importOp(Operation *op) {
  // A graph region or an unreachable block may hold a cycle.
  if (llvm::any_of(op->getOperands(), [&](Value operand) {
        return skipCasts(operand).getDefiningOp() == op;
      }))
    return emitError(op->getLoc(), "it uses its own result");
  if (op->getNumRegions() != 0)
    return emitError(op->getLoc(), "Tweeze has no counterpart to it");
  if (isNamed(op, "tf.PartitionedCall") ||
      isNamed(op, "tf.StatefulPartitionedCall"))
    return importCall(op);
  if (isNamed(op, "onnx.Return"))
    return importReturn(op);
  if (isNamed(op, "tf.NoOp") && op->use_empty())
    return verifyForeignAttrs(op, {});
  if (isNamed(op, "tf.IdentityN") &&
      op->getOperandTypes() == op->getResultTypes()) {
    if (failed(verifyForeignAttrs(op, {{"T", Kind::Any}})))
      return failure();
    op->replaceAllUsesWith(op->getOperands());
    return success();
  }

  auto importer = getImporters().find(op->getName().getStringRef());
  if (importer == getImporters().end())
    return emitError(op->getLoc(), "Tweeze has no counterpart to it");
  Block scratch;
  OpImport b(op, &scratch);
  Value result = buildReplacement(b, importer->second);
  if (!result)
    return failure();
  op->getBlock()->getOperations().splice(op->getIterator(),
                                         scratch.getOperations());
  op->getResult(0).replaceAllUsesWith(result);
  return success();
}

/// Makes `function` and its `calls` take and give Tweeze's strings.
static void convertSignature(func::FuncOp function,
                             ArrayRef<func::CallOp> calls) {
  OpBuilder builder(function);
  auto retype = [&](Value value, Type type) {
    Type old = value.getType();
    if (old == type)
      return;
    SmallVector<OpOperand *> uses(llvm::make_pointer_range(value.getUses()));
    value.setType(type);
    builder.setInsertionPointAfterValue(value);
    Value cast = buildCast(builder, value.getLoc(), value, old);
    for (OpOperand *use : uses)
      use->set(cast);
  };
  auto castOperands = [&](Operation *op, TypeRange types) {
    builder.setInsertionPoint(op);
    for (auto [operand, type] : llvm::zip_equal(op->getOpOperands(), types))
      operand.set(buildCast(builder, op->getLoc(), operand.get(), type));
  };

  auto inputs = llvm::map_to_vector(function.getArgumentTypes(), getNativeType);
  auto results = llvm::map_to_vector(function.getResultTypes(), getNativeType);
  auto exits = llvm::to_vector(function.getOps<func::ReturnOp>());
  // An import knows the rank of its result, even if the op did not.
  if (exits.size() == 1)
    for (auto [type, value] : llvm::zip_equal(results, exits[0].getOperands()))
      if (isa<UnrankedTensorType>(type))
        type = getNativeType(skipCasts(value).getType());

  function.setType(builder.getFunctionType(inputs, results));
  for (auto [argument, type] : llvm::zip_equal(function.getArguments(), inputs))
    retype(argument, type);
  for (func::ReturnOp exit : exits)
    castOperands(exit, results);
  for (func::CallOp call : calls) {
    castOperands(call, inputs);
    for (auto [result, type] : llvm::zip_equal(call.getResults(), results))
      retype(result, type);
  }
}

static void convertSignatures(ModuleOp module) {
  SymbolTableCollection symbols;
  DenseMap<Operation *, SmallVector<func::CallOp>> calls;
  DenseSet<StringAttr> namedByOthers;
  module.walk([&](Operation *op) {
    if (auto call = dyn_cast<func::CallOp>(op))
      return calls[call.resolveCallableInTable(&symbols)].push_back(call);
    for (Attribute attrs : {op->getPropertiesAsAttribute(),
                            Attribute(op->getRawDictionaryAttrs())})
      if (attrs)
        attrs.walk([&](SymbolRefAttr name) {
          namedByOthers.insert(name.getLeafReference());
        });
  });
  module.walk([&](func::FuncOp function) {
    if (!function.isExternal() &&
        !namedByOthers.contains(function.getSymNameAttr()))
      convertSignature(function, calls.lookup(function));
  });
}

static void eraseRedundantCasts(ModuleOp module) {
  module.walk([](UnrealizedConversionCastOp cast) {
    if (cast->getNumOperands() != 1 || cast->getNumResults() != 1)
      return;
    auto source =
        cast->getOperand(0).getDefiningOp<UnrealizedConversionCastOp>();
    if (source && source->getOperandTypes() == cast->getResultTypes())
      cast.replaceAllUsesWith(source->getOperands());
  });
  // Shapes and axes were read at compile time, which leaves constants unused.
  module.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (op->use_empty() &&
        isa<UnrealizedConversionCastOp, arith::ConstantOp>(op))
      return op->erase();
    if (auto cast = dyn_cast<tensor::CastOp>(op);
        cast && cast->use_empty() && !cast.getType().hasRank())
      op->erase();
  });
}

/// Recognises the end of the chain that `tf.gather_nd` is traced to when it has
/// `batch_dims` and dynamic shapes.
static bool isDynamicBatchGather(Operation *op) {
  if (!isNamed(op, "tf.GatherNd") || op->getNumOperands() != 2)
    return false;
  auto skip = [](Operation *op, StringRef name) {
    return isNamed(op, name) && op->getNumOperands() > 0
               ? op->getOperand(0).getDefiningOp()
               : nullptr;
  };
  // The batch coordinates are a mesh, reshaped and tiled where that is needed.
  Operation *mesh = skip(op->getOperand(1).getDefiningOp(), "tf.ConcatV2");
  if (Operation *source = skip(mesh, "tf.Reshape"))
    mesh = source;
  return isNamed(mesh, "tf.Tile") ||
         isNamed(skip(mesh, "tf.Transpose"), "tf.Pack");
}

static LogicalResult importModule(ModuleOp module, bool isStrict) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isForeign(op))
      ops.push_back(op);
  });
  if (ops.empty())
    return success();
  if (const auto *gather = llvm::find_if(ops, isDynamicBatchGather);
      isStrict && gather != ops.end())
    return (*gather)->emitOpError(
        "cannot be imported: it is part of a tf.gather_nd with batch_dims on "
        "dynamic shapes; give the function static shapes, or use "
        "tweeze.gather_nd");

  for (Operation *op : ops) {
    std::string reason;
    // It names the entry function to onnx-mlir, and computes nothing.
    bool isImported =
        isStrict && isNamed(op, "onnx.EntryPoint") && op->use_empty();
    if (!isImported) {
      ScopedDiagnosticHandler handler(module.getContext(),
                                      [&](Diagnostic &diagnostic) {
                                        reason = diagnostic.str();
                                        return success();
                                      });
      isImported = succeeded(importOp(op));
    }
    if (isImported)
      op->erase();
    else if (isStrict)
      return op->emitOpError("cannot be imported: ") << reason;
  }
  convertSignatures(module);
  eraseRedundantCasts(module);
  return success();
}

static void insertDialects(DialectRegistry &registry) {
  registry.insert<arith::ArithDialect, func::FuncDialect, linalg::LinalgDialect,
                  scf::SCFDialect, tensor::TensorDialect, TweezeDialect>();
}

LogicalResult tweeze::importStrictly(ModuleOp module) {
  DialectRegistry registry;
  insertDialects(registry);
  module.getContext()->appendDialectRegistry(registry);
  for (StringRef name : registry.getDialectNames())
    module.getContext()->getOrLoadDialect(name);
  return importModule(module, /*isStrict=*/true);
}

namespace {
struct ImportPass : tweeze::impl::ImportPassBase<ImportPass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    insertDialects(registry);
  }

  void runOnOperation() override {
    if (failed(importModule(getOperation(), strict)))
      signalPassFailure();
  }
};
} // namespace
