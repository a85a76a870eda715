//===- OpImport.h - What the imports of all ops share -----------*- C++ -*-===//

#ifndef TWEEZE_LIB_IMPORT_OPIMPORT_H
#define TWEEZE_LIB_IMPORT_OPIMPORT_H

#include "Support/TensorBuilder.h"
#include "tweeze/Dialect/IR/Tweeze.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::tweeze {

/// Returns an op's attribute, whether or not the op is registered.
Attribute getForeignAttr(Operation *op, StringRef name);

/// Returns `type`, with Tweeze's strings in place of TensorFlow's or ONNX's.
Type getNativeType(Type type);

/// Builds the replacement of one op. Nothing has verified that op, so an import
/// checks what it relies on. What it builds is verified, and dropped if
/// invalid.
class OpImport : public TensorBuilder {
public:
  /// Imports spell out shapes and axes, which are never longer than this.
  static constexpr int64_t kMaxIntegers = 256;

  OpImport(Operation *op, Block *scratch)
      : TensorBuilder(op->getLoc(), op->getContext()), op(op) {
    setInsertionPointToStart(scratch);
  }

  /// Gives the reason why the op is left, and returns no value.
  Value decline(const Twine &reason);

  Attribute getAttr(StringRef name) { return getForeignAttr(op, name); }
  /// These return 0 and "" for an attribute that is absent.
  int64_t getInteger(StringRef name);
  StringRef getString(StringRef name);

  /// Returns the op's declared result, with Tweeze's strings.
  TensorType getResultType();

  /// Returns the elements of a small constant of signless integers.
  static std::optional<SmallVector<int64_t>> getIntegers(Value tensor);
  /// Returns a constant dimension of `rank`, which may count from the end.
  static std::optional<int64_t> getAxis(Value tensor, int64_t rank);
  static std::optional<int64_t> getAxis(int64_t axis, int64_t rank);

  /// Makes the program fail unless `condition` holds.
  void requireShape(Value condition, const Twine &message,
                    ArrayRef<Value> values, ArrayRef<Value> bound);

  /// Returns the tensor whose element at each coordinates is the one of
  /// `source` that `locate` gives. It must be in bounds.
  Value rearrange(Value source, const Domain &domain,
                  function_ref<Values(ArrayRef<Value>)> locate);

  /// Changes the signedness of a tensor's integers.
  Value bitcast(Value tensor, Type elementType);

  Operation *const op;
  /// Ranked tensors of numbers, or of Tweeze's strings.
  Values operands;
};

/// An attribute that an import understands.
struct KnownAttr {
  enum class Kind : uint8_t {
    /// Checked by the import itself, or without effect on the result.
    Any,
    Integer,
    Integers,
    String,
    /// It repeats the element type of an operand or of the result.
    ElementType,
  };

  StringLiteral name;
  Kind kind;
};

/// Emits an error if `op` has an attribute that is not `known`, or not of its
/// kind. Those that only name, place or annotate an op are always known.
LogicalResult verifyForeignAttrs(Operation *op, ArrayRef<KnownAttr> known);

struct Importer {
  static constexpr int kOneOrMore = -1;
  using Kind = KnownAttr::Kind;

  int numOperands;
  /// Returns the op's one result.
  Value (*build)(OpImport &);
  SmallVector<KnownAttr, 2> attrs = {};
};

/// By op name.
using Importers = llvm::StringMap<Importer>;

void addArithmeticImports(Importers &importers);
void addCoreImports(Importers &importers);
void addShapeImports(Importers &importers);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_IMPORT_OPIMPORT_H
