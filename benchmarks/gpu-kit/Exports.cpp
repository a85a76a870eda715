//===- Exports.cpp - What the kit needs beside the C API ------------------===//

#include "CAPI/Handles.h"
#include "Case.h"

using namespace mlir::tweeze;

extern "C" {

MLIR_CAPI_EXPORTED TweezeError *tweezeKitCheckDevice(const char *name) {
  llvm::Expected<Device> device = parseDevice(name);
  llvm::Error error = device ? checkAvailable(*device) : device.takeError();
  return error ? wrapError(std::move(error)) : nullptr;
}

/// See conformance::runCases.
MLIR_CAPI_EXPORTED TweezeError *
tweezeKitRunCases(int numPaths, const char *const *paths, const char *name,
                  const char *filter, unsigned *numFailed) {
  llvm::Expected<Device> device = parseDevice(name);
  llvm::Error error =
      device ? conformance::runCases(
                   std::vector<std::string>(paths, paths + numPaths), *device,
                   filter)
                   .moveInto(*numFailed)
             : device.takeError();
  llvm::outs().flush();
  return error ? wrapError(std::move(error)) : nullptr;
}

} // extern "C"
