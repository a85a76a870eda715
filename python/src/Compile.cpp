//===- Compile.cpp - Compiling, while Ctrl-C still works ------------------===//
//
// One pass can take many seconds, and LLVM's code generator cannot be stopped.
// So the compiler has a thread of its own, which the caller can walk away from.
//
//===----------------------------------------------------------------------===//

#include "Function.h"
#include "Interruptible.h"

#include "CAPI/Inference.h"
#include "Runtime/Threads.h"

#include <nanobind/stl/string.h>

#include <future>

using namespace tweeze::python;
namespace runtime = mlir::tweeze::runtime;

namespace {
/// Whichever thread lets go of it last frees what nobody has taken.
struct Job {
  void run() {
    auto check = [](void *self) -> bool {
      return static_cast<Job *>(self)->isAbandoned;
    };
    runtime::Cancellation cancellation(check, this);
    TweezeExecutable *handle = nullptr;
    error.reset(tweezeExecutableCompile(
        mlirStringRefCreate(source.data(), source.size()), sourceName.c_str(),
        device.c_str(), &handle));
    executable.reset(handle, tweezeExecutableDestroy);
    finished.set_value();
  }

  std::string source;
  std::string sourceName;
  std::string device;
  std::atomic<bool> isAbandoned = false;

  std::promise<void> finished;
  std::unique_ptr<TweezeError, HandleDeleter> error;
  std::shared_ptr<TweezeExecutable> executable;
};
} // namespace

static nb::dict compile(const nb::bytes &source, const char *sourceName,
                        const char *device) {
  auto job = std::make_shared<Job>();
  job->source.assign(source.c_str(), source.size());
  job->sourceName = sourceName;
  job->device = device;
  {
    Interruptible interruptible;
    interruptible.releaseGil();
    std::future<void> finished = job->finished.get_future();
    if (!runtime::startThread("tweeze-compiler", [job] { job->run(); }))
      job->run();
    while (!job->isAbandoned && finished.wait_for(std::chrono::milliseconds(
                                    50)) != std::future_status::ready)
      job->isAbandoned = Interruptible::poll();
  }
  raisePending();
  check(job->error.release());

  std::shared_ptr<TweezeExecutable> executable = std::move(job->executable);
  nb::dict functions;
  for (intptr_t i = 0; i < tweezeExecutableGetNumFunctions(executable.get());
       ++i) {
    const TweezeFunction *function =
        tweezeExecutableGetFunction(executable.get(), i);
    functions[tweezeFunctionGetName(function)] =
        Function{executable, function, device};
  }
  return functions;
}

static std::string inferOp(const std::string &source) {
  std::string answer;
  auto append = [](MlirStringRef text, void *answer) {
    static_cast<std::string *>(answer)->append(text.data, text.length);
  };
  tweezeInferOp(mlirStringRefCreate(source.data(), source.size()), append,
                &answer);
  return answer;
}

void tweeze::python::bindCompile(nb::module_ &module) {
  module.def("infer_op", inferOp);
  module.def("compile", compile);
}
