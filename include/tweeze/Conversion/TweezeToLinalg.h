//===- TweezeToLinalg.h - The lowering, in a host's conversion --*- C++ -*-===//
//
// What --convert-tweeze-to-linalg does, in parts. A host adds its own types,
// patterns and legality to the same conversion:
//
//   auto lowering = TweezeToLinalg::prepare(module);
//   populateTweezeToLinalgTypeConversions(converter);
//   populateTweezeToLinalgPatterns(converter, patterns);
//   configureTweezeToLinalgLegality(converter, target);
//   applyFullConversion(module, target, std::move(patterns),
//                       TweezeToLinalg::getConversionConfig());
//   lowering->finish();
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_CONVERSION_TWEEZETOLINALG_H
#define TWEEZE_CONVERSION_TWEEZETOLINALG_H

#include "mlir/Transforms/DialectConversion.h"
#include "tweeze/Conversion/Passes.h"

namespace mlir::tweeze {

/// The steps before and after the conversion of one module.
class TweezeToLinalg {
public:
  /// Adds the dialects that a pass which runs this lowering depends on.
  static void getDependentDialects(DialectRegistry &registry);

  /// Marks where failures take effect, and checks the strings that public
  /// functions are given. Fails if an op takes strings, unless Tweeze lowers it
  /// or `isLoweredByHost` accepts it.
  static FailureOr<TweezeToLinalg>
  prepare(ModuleOp module,
          function_ref<bool(Operation *)> isLoweredByHost = nullptr);

  /// Returns the settings that the conversion must run with.
  static ConversionConfig getConversionConfig();

  /// Makes all unsigned integers in the module signless, and lowers failures.
  /// The conversion must have kept each `func.func`, and given each type other
  /// than a string tensor exactly one type.
  LogicalResult finish(OnError onError = OnError::Status);

private:
  struct State;
  explicit TweezeToLinalg(std::shared_ptr<State> state)
      : state(std::move(state)) {}

  std::shared_ptr<State> state;
};

/// Converts a string tensor to its `begins`, `ends` and `bytes`. Other types
/// are the host's to convert or keep, by conversions that it has added before.
void populateTweezeToLinalgTypeConversions(TypeConverter &converter);

/// Adds the patterns for Tweeze's ops, for the `tensor` and `arith` ops on
/// strings, and for the signatures of `func` and `scf` ops.
void populateTweezeToLinalgPatterns(const TypeConverter &converter,
                                    RewritePatternSet &patterns,
                                    Target target = Target::Cpu);

/// Makes Tweeze's ops illegal. An op that `target` says nothing else about is
/// legal if its types are.
void configureTweezeToLinalgLegality(const TypeConverter &converter,
                                     ConversionTarget &target);

} // namespace mlir::tweeze

#endif // TWEEZE_CONVERSION_TWEEZETOLINALG_H
