//===- Device.cpp - Where compiled code runs ------------------------------===//

#include "tweeze/JIT/Device.h"

#include "tweeze/JIT/Errors.h"

using namespace mlir::tweeze;

llvm::Expected<Device> mlir::tweeze::parseDevice(llvm::StringRef name) {
  if (name == "cpu")
    return Device::Cpu;
  return llvm::make_error<ArgumentError>("unknown device '" + name +
                                         "'; expected cpu");
}
