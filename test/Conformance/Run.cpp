//===- Run.cpp - Files of cases through the JIT ---------------------------===//

#include "Case.h"

#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/ThreadPool.h"

#include <map>

using namespace llvm;
using namespace mlir::tweeze;
using namespace mlir::tweeze::conformance;

namespace {
/// A case, with one kind of shapes.
struct Run {
  std::string name;
  const Case *testCase;
  /// Empty once the run has passed.
  std::string problem = "not run";
};
} // namespace

static void runAll(const std::string &source, const CompileOptions &options,
                   MutableArrayRef<Run> runs) {
  PrettyStackTraceString sourceTrace(source.c_str());
  Expected<Executable> executable = Executable::compile(source, options);
  std::string diagnostics = executable ? "" : toString(executable.takeError());
  for (Run &run : runs) {
    PrettyStackTraceString nameTrace(run.name.c_str());
    run.problem =
        toString(executable ? checkCall(*run.testCase,
                                        executable->getFunctions().front())
                            : checkRejection(*run.testCase, diagnostics));
  }
}

Expected<unsigned> conformance::runCases(ArrayRef<std::string> paths,
                                         Device device, StringRef filter) {
  CompileOptions options;
  options.device = device;
  Regex pattern(filter);
  if (std::string problem; !pattern.isValid(problem))
    return createStringError("invalid filter: " + problem);
  std::vector<Case> cases;
  for (const std::string &path : paths) {
    Expected<std::vector<Case>> loaded = loadCases(path);
    if (!loaded)
      return loaded.takeError();
    append_range(cases, *loaded);
  }

  std::map<std::string, std::vector<Run>> runsBySource;
  for (const Case &testCase : cases)
    for (auto [shapes, suffix] : {std::pair(Shapes::Static, ":static"),
                                  std::pair(Shapes::Dynamic, ":dynamic")})
      if (std::string name = testCase.name + suffix; pattern.match(name))
        runsBySource[buildSource(testCase, shapes)].push_back(
            {name, &testCase});
  if (runsBySource.empty())
    return createStringError("no case matches '" + filter + "'");

  DefaultThreadPool pool;
  for (auto &group : runsBySource)
    pool.async([&] { runAll(group.first, options, group.second); });
  pool.wait();

  unsigned numPassed = 0;
  unsigned numFailed = 0;
  for (const auto &[source, runs] : runsBySource) {
    for (const Run &run : runs) {
      ++(run.problem.empty() ? numPassed : numFailed);
      if (!run.problem.empty())
        outs() << "FAIL " << run.name << ": " << run.problem << '\n' << source;
    }
  }
  outs() << numPassed << " passed, " << numFailed << " failed\n";
  return numFailed;
}
