//===- tweeze-opt.cpp - mlir-opt with Tweeze's dialect and passes ---------===//

#include "Frontend/Nesting.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "tweeze/Import/Passes.h"
#include "tweeze/InitAll.h"
#include "tweeze/Version.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/ToolOutputFile.h"

static constexpr char kOverview[] = R"(Tweeze's optimizer driver

  --tweeze-import             takes TensorFlow's, TFLite's and ONNX's ops
  --convert-tweeze-to-linalg  leaves upstream dialects only
  --tweeze-lower-to-llvm      the whole CPU pipeline
  --tweeze-lower-to-nvvm      the whole GPU pipeline

Whatever has "internal" in its name is private, and may change.
)";

/// Does as upstream's driver, but sees the input before the parser does.
static bool optimize(llvm::StringRef inputPath, llvm::StringRef outputPath,
                     mlir::DialectRegistry &registry) {
  auto config = mlir::MlirOptMainConfig::createFromCLOptions();
  bool needsInput = !config.shouldShowDialects() && !config.shouldListPasses();
  std::string problem;
  auto input = needsInput ? mlir::openInputFile(inputPath, &problem)
                          : llvm::MemoryBuffer::getMemBuffer("");
  auto output = input ? mlir::openOutputFile(outputPath, &problem) : nullptr;
  if (!output) {
    llvm::errs() << problem << '\n';
    return false;
  }
  if (failed(mlir::tweeze::checkNesting(*input, llvm::errs())) ||
      failed(
          mlir::MlirOptMain(output->os(), std::move(input), registry, config)))
    return false;
  output->keep();
  return true;
}

int main(int argc, char **argv) {
  llvm::InitLLVM initLLVM(argc, argv);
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
  auto [inputPath, outputPath] =
      mlir::registerAndParseCLIOptions(argc, argv, kOverview, registry);
  return optimize(inputPath, outputPath, registry) ? 0 : 1;
}
