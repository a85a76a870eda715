//===- TweezeOpBase.td - What Tweeze's ops share -----------*- tablegen -*-===//

#ifndef TWEEZE_DIALECT_IR_TWEEZEOPBASE_TD
#define TWEEZE_DIALECT_IR_TWEEZEOPBASE_TD

include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "tweeze/Dialect/IR/TweezeBase.td"
include "tweeze/Dialect/IR/TweezeInterfaces.td"

class Tweeze_Op<string mnemonic, list<Trait> traits = []>
    : Op<Tweeze_Dialect, mnemonic, traits>;

// An op that computes tensors from tensors, and may fail.
class Tweeze_FallibleOp<string mnemonic, list<Trait> traits = [],
                        code definitions = "">
    : Tweeze_Op<mnemonic, traits # [
        DeclareOpInterfaceMethods<ConditionallySpeculatable>,
        DeclareOpInterfaceMethods<MemoryEffectsOpInterface>,
        DeclareOpInterfaceMethods<Tweeze_FallibleOpInterface>]> {
  let hasVerifier = 1;
  let extraClassDefinition = definitions # [{
    ::mlir::Speculation::Speculatability $cppClass::getSpeculatability() {
      return canFail() ? ::mlir::Speculation::NotSpeculatable
                       : ::mlir::Speculation::Speculatable;
    }

    void $cppClass::getEffects(::llvm::SmallVectorImpl<
        ::mlir::MemoryEffects::EffectInstance> &effects) {
      if (canFail())
        effects.emplace_back(::mlir::MemoryEffects::Write::get(),
                             FailureResource::get());
    }
  }];
}

// A fallible op whose one result type follows from its operands. The verifier
// accepts any compatible type and words its own errors, so there is nothing
// left to refine.
class Tweeze_InferredOp<string mnemonic, list<Trait> traits = []>
    : Tweeze_FallibleOp<mnemonic, traits # [
        InferTypeOpAdaptor,
        DeclareOpInterfaceMethods<ReifyRankedShapedTypeOpInterface,
                                  ["reifyResultShapes"]>,
        DeclareOpInterfaceMethods<InferTypeOpInterface, ["refineReturnTypes"]>],
      [{
    ::llvm::LogicalResult $cppClass::refineReturnTypes(
        ::mlir::MLIRContext *, std::optional<::mlir::Location>,
        ::mlir::ValueRange, ::mlir::DictionaryAttr, ::mlir::OpaqueProperties,
        ::mlir::RegionRange, ::llvm::SmallVectorImpl<::mlir::Type> &) {
      return ::mlir::success();
    }
  }]>;

#endif // TWEEZE_DIALECT_IR_TWEEZEOPBASE_TD
