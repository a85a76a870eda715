//===- Device.h - Where compiled code runs ----------------------*- C++ -*-===//

#ifndef TWEEZE_JIT_DEVICE_H
#define TWEEZE_JIT_DEVICE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>

namespace mlir::tweeze {

enum class Device : uint8_t { Cpu };

/// Returns the device that users call `name`, or an ArgumentError that lists
/// the names.
llvm::Expected<Device> parseDevice(llvm::StringRef name);

} // namespace mlir::tweeze

#endif // TWEEZE_JIT_DEVICE_H
