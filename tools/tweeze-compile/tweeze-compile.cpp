//===- tweeze-compile.cpp - Compile ahead of time -------------------------===//

#include "../ToolMain.h"
#include "Compiler/Emitters.h"
#include "Frontend/OutputFiles.h"
#include "Frontend/ProgramReader.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace mlir::tweeze;

namespace {
enum class Format : uint8_t { Ptx, Cubin, Llvm, Object, Shared };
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
                          "The GPU kernels, assembled by the CUDA toolkit"),
               clEnumValN(Format::Llvm, "llvm", "The functions, as LLVM IR"),
               clEnumValN(Format::Object, "object",
                          "An object file, to link with libTweezeAot.a"),
               clEnumValN(Format::Shared, "shared",
                          "A shared library, with the runtime inside")));
static cl::opt<std::string>
    chip("chip", cl::value_desc("sm_NN"), cl::cat(category),
         cl::desc("The GPU to compile for; by default sm_75 for ptx and cubin, "
                  "and otherwise none"));
static cl::opt<std::string>
    cpu("cpu", cl::value_desc("name"), cl::cat(category),
        cl::desc("The processor to compile for, such as x86-64-v3 or native; "
                 "by default the code runs on any"));
static cl::opt<std::string> headerPath("header", cl::value_desc("path"),
                                       cl::cat(category),
                                       cl::desc("Also write a C header"));
static cl::opt<std::string> prefix(
    "prefix", cl::value_desc("name_"), cl::init("tweeze_"), cl::cat(category),
    cl::desc("What each function's C name starts with; by default tweeze_"));
static cl::opt<bool>
    simulate("internal-simulate", cl::Hidden, cl::cat(category),
             cl::desc("Private: run the embedded GPU code on cuda-sim"));

static constexpr char kOverview[] =
    R"(Compiles the public functions of an MLIR file ahead of time.

  tweeze-compile lookup.mlir --emit=shared --header lookup.h -o liblookup.so
  tweeze-compile lookup.mlir --emit=ptx --chip=sm_90 -o lookup.ptx
)";

static Emitter &getEmitter(Format format) {
  switch (format) {
  case Format::Ptx:
    return emitPtx;
  case Format::Cubin:
    return emitCubin;
  case Format::Llvm:
    return emitLlvm;
  case Format::Object:
    return emitObject;
  case Format::Shared:
    return emitShared;
  }
  llvm_unreachable("unknown format");
}

static Error checkOptions() {
  if (!headerPath.empty() &&
      (outputFormat == Format::Ptx || outputFormat == Format::Cubin))
    return createStringError("--header needs --emit=llvm, object or shared");
  if (headerPath == outputPath.getValue() ||
      sys::fs::equivalent(inputPath, outputPath) ||
      sys::fs::equivalent(inputPath, headerPath))
    return createStringError(
        "the program, -o and --header must be different files");
  return Error::success();
}

static Error compile() {
  if (Error error = checkOptions())
    return error;
  // The header is written first, so that standard output stays empty if it
  // fails.
  std::vector<std::string> paths = {outputPath};
  if (!headerPath.empty())
    paths.insert(paths.begin(), headerPath);
  Expected<OutputFiles> files = OutputFiles::open(paths);
  if (!files)
    return files.takeError();
  auto source = MemoryBuffer::getFileOrSTDIN(inputPath);
  if (!source)
    return createFileError(inputPath, source.getError());

  ProgramReader reader;
  scope_exit printDiagnostics([&] {
    if (std::string lines = reader.getDiagnostics(); !lines.empty())
      errs() << lines << '\n';
  });
  auto module =
      reader.read((*source)->getBuffer(), (*source)->getBufferIdentifier());
  if (!module)
    return createStringError("'" + inputPath + "' is not a valid program");

  EmitOptions options{chip, cpu, prefix, simulate};
  Expected<std::string> header =
      headerPath.empty() ? "" : emitHeader(*module, options);
  if (!header)
    return header.takeError();
  Expected<std::string> output = getEmitter(outputFormat)(*module, options);
  if (!output)
    return output.takeError();
  for (size_t i = 0; i < paths.size(); ++i)
    if (Error error = files->write(i, [&](raw_ostream &os) {
          os << (i + 1 == paths.size() ? *output : *header);
          return Error::success();
        }))
      return error;
  return files->commit();
}

int main(int argc, char **argv) {
  return toolMain(argc, argv, {"tweeze-compile", kOverview, category, compile});
}
