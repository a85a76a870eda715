//===- tweeze-conformance.cpp - Run cases through the JIT -----------------===//

#include "Case.h"

#include "Runtime/HostAllocator.h"
#include "Runtime/Sanitized.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"

using namespace llvm;
using namespace mlir::tweeze;
using namespace mlir::tweeze::conformance;

static cl::OptionCategory category("tweeze-conformance options");
static cl::list<std::string> paths(cl::Positional, cl::OneOrMore,
                                   cl::desc("<cases.jsonl>..."),
                                   cl::cat(category));
static cl::opt<std::string> device("device", cl::value_desc("name"),
                                   cl::init("cpu"), cl::cat(category),
                                   cl::desc("Where to run the cases"));
static cl::opt<std::string>
    filter("filter", cl::value_desc("regex"), cl::init("."), cl::cat(category),
           cl::desc("Run the cases whose NAME:static or NAME:dynamic matches"));

int main(int argc, char **argv) {
  InitLLVM initLLVM(argc, argv);
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(
      argc, argv, "Runs each case with static and with dynamic shapes.\n");
  ExitOnError exitOnError("tweeze-conformance: error: ");
  // AddressSanitizer sees more, but only in its own memory.
  if (!runtime::kIsSanitized)
    runtime::setHostAllocator(runtime::getGuardedAllocator());

  unsigned numFailed =
      exitOnError(runCases(paths, exitOnError(parseDevice(device)), filter));
  return numFailed == 0 ? 0 : 1;
}
