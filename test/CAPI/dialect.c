//===- dialect.c - The dialect and its passes from plain C ----------------===//
//
// RUN: tweeze-capi-dialect-test 2>&1 | FileCheck %s
//
//===----------------------------------------------------------------------===//

#include "tweeze-c/Dialect.h"

#include "mlir-c/BuiltinTypes.h"
#include "mlir-c/Pass.h"

#include <stdio.h>

static const char source[] =
    "func.func @pick(%t: tensor<4xf32>, %i: tensor<2x1xi64>)\n"
    "    -> tensor<2xf32> {\n"
    "  %r = tweeze.gather_nd %t[%i] out_of_bounds(zero)\n"
    "      : (tensor<4xf32>, tensor<2x1xi64>) -> tensor<2xf32>\n"
    "  return %r : tensor<2xf32>\n"
    "}\n";

static void print(MlirStringRef text, void *unused) {
  fwrite(text.data, 1, text.length, stderr);
}

// CHECK: tweeze: !tweeze.string, a string: 1; f32, a string: 0
static void testStringType(void) {
  MlirContext context = mlirContextCreate();
  print(mlirDialectHandleGetNamespace(mlirGetDialectHandle__tweeze__()), NULL);
  fprintf(stderr, ": ");
  MlirType string = tweezeStringTypeGet(context);
  mlirTypePrint(string, print, NULL);
  fprintf(stderr, ", a string: %d; f32, a string: %d\n",
          tweezeTypeIsAString(string),
          tweezeTypeIsAString(mlirF32TypeGet(context)));
  mlirContextDestroy(context);
}

// CHECK-LABEL: func.func @pick
// CHECK-NOT: tweeze.gather_nd
// CHECK: linalg.generic
static bool testPasses(void) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  tweezeRegisterDialects(registry);
  tweezeRegisterPasses();
  MlirContext context = mlirContextCreateWithRegistry(registry, false);
  MlirModule module =
      mlirModuleCreateParse(context, mlirStringRefCreateFromCString(source));
  MlirOperation root = mlirModuleGetOperation(module);

  MlirPassManager passes = mlirPassManagerCreate(context);
  MlirStringRef pipeline = mlirStringRefCreateFromCString(
      "builtin.module(convert-tweeze-to-linalg)");
  bool succeeded =
      mlirLogicalResultIsSuccess(mlirParsePassPipeline(
          mlirPassManagerGetAsOpPassManager(passes), pipeline, print, NULL)) &&
      mlirLogicalResultIsSuccess(mlirPassManagerRunOnOp(passes, root));
  mlirOperationDump(root);

  mlirPassManagerDestroy(passes);
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
  mlirDialectRegistryDestroy(registry);
  return succeeded;
}

int main(void) {
  testStringType();
  return testPasses() ? 0 : 1;
}
