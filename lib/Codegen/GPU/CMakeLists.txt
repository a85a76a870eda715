add_tweeze_library(TweezeGPUCodegen
  DeviceMemory.cpp
  GridLoop.cpp
  KernelLaunch.cpp
  KernelsToNVVM.cpp
  LowerHostToRuntime.cpp
  MapToGpu.cpp
  MathLibrary.cpp
  OutlineKernels.cpp
  SerializeKernels.cpp
  SimulateKernels.cpp

  LINK_LIBS
  TweezeCodegen
)
