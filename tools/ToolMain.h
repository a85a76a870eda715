//===- ToolMain.h - What tweeze-run and tweeze-compile share ----*- C++ -*-===//

#ifndef TWEEZE_TOOLS_TOOLMAIN_H
#define TWEEZE_TOOLS_TOOLMAIN_H

#include "Frontend/Messages.h"
#include "Frontend/OutOfMemory.h"
#include "tweeze/JIT/Errors.h"
#include "tweeze/Version.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

#include <csignal>

namespace mlir::tweeze {

struct Tool {
  llvm::StringRef name;
  llvm::StringRef overview;
  llvm::cl::OptionCategory &options;
  llvm::Error (&run)();
};

/// Parses the command line, runs the tool, and returns its exit status.
inline int toolMain(int argc, char **argv, const Tool &tool) {
  llvm::InitLLVM initLLVM(argc, argv);
  exitWhenOutOfMemory(tool.name);
  // Past a limit on file size, fail the write instead of the process.
  std::signal(SIGXFSZ, SIG_IGN);
  llvm::cl::HideUnrelatedOptions(tool.options);
  llvm::cl::SetVersionPrinter([&](llvm::raw_ostream &os) {
    os << tool.name
       << " " TWEEZE_VERSION_STRING " (LLVM " LLVM_VERSION_STRING ")\n";
  });
  llvm::cl::ParseCommandLineOptions(argc, argv, tool.overview);

  llvm::Error error = tool.run();
  if (!error)
    return 0;
  llvm::handleAllErrors(
      std::move(error),
      [](const CompileError &diagnostics) {
        llvm::errs() << diagnostics.message() << '\n';
      },
      [&](const llvm::ErrorInfoBase &other) {
        llvm::WithColor::error(llvm::errs(), tool.name)
            << makePrintable(other.message()) << '\n';
      });
  return 1;
}

} // namespace mlir::tweeze

#endif // TWEEZE_TOOLS_TOOLMAIN_H
