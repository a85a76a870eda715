//===- tweeze-opt.cpp - mlir-opt with Tweeze's dialect and passes ---------===//

#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "tweeze/Import/Passes.h"
#include "tweeze/InitAll.h"
#include "tweeze/Version.h"
#include "llvm/Support/CommandLine.h"

int main(int argc, char **argv) {
  // Upstream's dialects and passes are here too, so that one command can take a
  // program the rest of the way, whatever other ops it holds.
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  mlir::registerAllPasses();
  mlir::tweeze::registerDialects(registry);
  mlir::tweeze::registerForeignDialectStubs(registry);
  mlir::tweeze::registerPasses();

  llvm::cl::AddExtraVersionPrinter([](llvm::raw_ostream &os) {
    os << "Tweeze " TWEEZE_VERSION_STRING "\n";
  });
  return mlir::asMainReturnCode(mlir::MlirOptMain(
      argc, argv,
      "Tweeze's optimizer driver\n\n"
      "  --tweeze-import             takes TensorFlow's, TFLite's and ONNX's "
      "ops\n"
      "  --convert-tweeze-to-linalg  leaves upstream dialects only\n"
      "  --tweeze-lower-to-llvm      the whole CPU pipeline\n\n"
      "Passes named tweeze-internal-* are private and may change.\n",
      registry));
}
