//===- jit.c - Compile a function and call it, from C ---------------------===//

#include "tweeze-c/JIT.h"

#include <stdio.h>
#include <stdlib.h>

static const char kSource[] =
    "func.func @pick(%t: tensor<?xf32>, %i: tensor<?x1xi64>)"
    "    -> tensor<?xf32> {"
    "  %r = tweeze.gather_nd %t[%i]"
    "      : (tensor<?xf32>, tensor<?x1xi64>) -> tensor<?xf32>"
    "  return %r : tensor<?xf32>"
    "}";

static void check(TweezeError *error) {
  if (!error)
    return;
  fprintf(stderr, "%s\n", tweezeErrorGetMessage(error));
  tweezeErrorDestroy(error);
  exit(1);
}

int main(void) {
  MlirStringRef source = mlirStringRefCreate(kSource, sizeof(kSource) - 1);
  TweezeExecutable *executable;
  const TweezeFunction *pick;
  check(tweezeExecutableCompile(source, "pick.mlir", "cpu", &executable));
  check(tweezeExecutableLookupFunction(executable, "pick", &pick));

  TweezeTensor *table, *ids, *result;
  check(tweezeTensorCreateView(TweezeElementTypeF32, 1, (int64_t[]){3}, NULL,
                               (float[]){10, 11, 12}, TweezeMemorySpaceHost,
                               &table));
  check(tweezeTensorCreateView(TweezeElementTypeI64, 2, (int64_t[]){2, 1}, NULL,
                               (int64_t[]){2, 0}, TweezeMemorySpaceHost, &ids));
  const TweezeTensor *arguments[] = {table, ids};
  check(tweezeFunctionCall(pick, 2, arguments, 1, &result));
  const float *picked = tweezeTensorGetData(result);
  printf("%g %g\n", picked[0], picked[1]); // 12 10

  tweezeTensorDestroy(result);
  tweezeTensorDestroy(ids);
  tweezeTensorDestroy(table);
  tweezeExecutableDestroy(executable);
}
