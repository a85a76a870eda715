//===- Function.h - A compiled function -------------------------*- C++ -*-===//

#ifndef TWEEZE_PYTHON_FUNCTION_H
#define TWEEZE_PYTHON_FUNCTION_H

#include "Array.h"

#include "tweeze-c/JIT.h"

namespace tweeze::python {

struct Function {
  /// Returns the GPU that the results stay on, given an argument and the answer
  /// for those before it, or null for the host.
  const Gpu *placeResults(const Array &argument, const Gpu *soFar) const;

  /// Runs the function, and waits for a GPU to finish with the arguments.
  /// Keeps the GIL only if the work `isBrief` and on the CPU.
  void call(int64_t numArguments, const TweezeTensor *const *arguments,
            int64_t numResults, TweezeTensor **results, const Gpu *gpu,
            bool isBrief) const;

  std::shared_ptr<TweezeExecutable> executable;
  const TweezeFunction *handle = nullptr;
  std::string device;
};

} // namespace tweeze::python

#endif // TWEEZE_PYTHON_FUNCTION_H
