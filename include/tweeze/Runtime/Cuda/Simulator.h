//===- Simulator.h - A GPU that is played by the CPU ------------*- C++ -*-===//
//
// The simulator runs kernels that were compiled for NVPTX and then retargeted
// to the host (see Codegen/GPU/KernelImage.h), one thread after another and the
// blocks in a shuffled order. What would fault on a GPU, or be refused by its
// driver, is an error here.
//
// Private to Tweeze: this interface may change in any release.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_RUNTIME_CUDA_SIMULATOR_H
#define TWEEZE_RUNTIME_CUDA_SIMULATOR_H

#include "tweeze/Runtime/Cuda/Gpu.h"

namespace mlir::tweeze::runtime::cuda {

/// The special registers of one thread.
struct ThreadRegisters {
  Dim3 threadId;
  Dim3 blockSize;
  Dim3 blockId;
  Dim3 gridSize;
};

/// The image of a simulated module is an array of these, ended by a null name.
struct SimulatedKernel {
  const char *name;
  /// Runs one thread.
  void (*run)(void **arguments, const ThreadRegisters *registers);
  /// The kernel's own limit on the threads in a block, or 0.
  uint64_t maxBlockSize;
};

/// What the simulator has done since the process began.
struct SimulatorCounters {
  uint64_t launches = 0;
  uint64_t uploads = 0;
  /// How often the host waited for the device.
  uint64_t waits = 0;
  uint64_t liveAllocations = 0;
};

/// Returns the simulated GPU, which lives as long as the process.
Gpu &getSimulator();
SimulatorCounters getSimulatorCounters();

} // namespace mlir::tweeze::runtime::cuda

/// Returns where the host keeps `size` bytes of device memory. If the access is
/// illegal, abandons the launch and does not return. Only simulated kernels
/// call this, before each load, store and atomic.
extern "C" void *tweezeRtSimAccess(uint64_t address, uint64_t size,
                                   uint64_t alignment, int32_t isStore);

#endif // TWEEZE_RUNTIME_CUDA_SIMULATOR_H
