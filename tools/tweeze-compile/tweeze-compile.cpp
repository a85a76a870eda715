//===- tweeze-compile.cpp - Compile ahead of time -------------------------===//

#include "Emitters.h"
#include "tweeze/InitAll.h"
#include "tweeze/Version.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

#include <csignal>

using namespace llvm;
using namespace mlir::tweeze;

namespace {
enum class Format : uint8_t { Ptx, Cubin };
} // namespace

static cl::OptionCategory category("tweeze-compile options");
static cl::opt<std::string> inputPath(cl::Positional, cl::Required,
                                      cl::desc("<program.mlir>"),
                                      cl::cat(category));
static cl::opt<std::string>
    outputPath("o", cl::value_desc("path"), cl::init("-"), cl::cat(category),
               cl::desc("The output file, or - for stdout"));
static cl::opt<Format> outputFormat(
    "emit", cl::Required, cl::cat(category), cl::desc("What to produce"),
    cl::values(clEnumValN(Format::Ptx, "ptx", "The GPU kernels, as PTX"),
               clEnumValN(Format::Cubin, "cubin",
                          "The GPU kernels, assembled by the CUDA toolkit")));
static cl::opt<std::string>
    chip("chip", cl::value_desc("sm_NN"), cl::cat(category),
         cl::desc("The GPU to compile for; by default sm_80"));

static constexpr char kOverview[] =
    R"(Compiles the public functions of an MLIR file ahead of time.

  tweeze-compile lookup.mlir --emit=ptx --chip=sm_90 -o lookup.ptx
)";

static Emitter &getEmitter(Format format) {
  switch (format) {
  case Format::Ptx:
    return emitPtx;
  case Format::Cubin:
    return emitCubin;
  }
  llvm_unreachable("unknown format");
}

static Error compile() {
  auto source = MemoryBuffer::getFileOrSTDIN(inputPath);
  if (!source)
    return createFileError(inputPath, source.getError());
  SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(*source), SMLoc());

  mlir::DialectRegistry registry;
  registerDialects(registry);
  mlir::MLIRContext context(registry);
  context.printOpOnDiagnostic(false);
  mlir::SourceMgrDiagnosticHandler handler(sources, &context);
  auto module = mlir::parseSourceFile<mlir::ModuleOp>(sources, &context);
  if (!module)
    return createStringError("'" + inputPath + "' is not a valid program");

  Expected<std::string> output = getEmitter(outputFormat)(*module, {chip});
  if (!output)
    return output.takeError();
  // The file appears only once it is whole.
  return writeToOutput(outputPath, [&](raw_ostream &os) {
    os << *output;
    return Error::success();
  });
}

int main(int argc, char **argv) {
  InitLLVM initLLVM(argc, argv);
  // Past a limit on file size, fail the write instead of the process.
  std::signal(SIGXFSZ, SIG_IGN);
  cl::HideUnrelatedOptions(category);
  cl::SetVersionPrinter([](raw_ostream &os) {
    os << "tweeze-compile " TWEEZE_VERSION_STRING " (LLVM " LLVM_VERSION_STRING
          ")\n";
  });
  cl::ParseCommandLineOptions(argc, argv, kOverview);

  if (Error error = compile()) {
    WithColor::error(errs(), "tweeze-compile")
        << toString(std::move(error)) << '\n';
    return 1;
  }
  return 0;
}
