//===- tweeze-plugin.cpp - Tweeze inside a stock mlir-opt -----------------===//

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "tweeze/InitAll.h"
#include "tweeze/Version.h"

using namespace mlir;

extern "C" LLVM_ATTRIBUTE_WEAK DialectPluginLibraryInfo
mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Tweeze", TWEEZE_VERSION_STRING,
          [](DialectRegistry *registry) {
            tweeze::registerDialects(*registry);
            // One flag is then enough to load everything.
            tweeze::registerPasses();
          }};
}

extern "C" LLVM_ATTRIBUTE_WEAK PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Tweeze", TWEEZE_VERSION_STRING,
          tweeze::registerPasses};
}
