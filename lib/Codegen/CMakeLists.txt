add_tweeze_library(TweezeCodegen
  BodyEmitter.cpp
  ExpandDeallocations.cpp
  KernelInfo.cpp
  LowerExpandShape.cpp
  CPU/LoopNest.cpp
  CPU/Prefetcher.cpp
  CPU/ScheduleForCpu.cpp
  CPU/Tasks.cpp
  LLVM/AddressChecks.cpp
  LLVM/ConnectRuntime.cpp
  LLVM/EntryPoints.cpp
  LLVM/HostToLLVM.cpp
  LLVM/NarrowFloats.cpp
  LLVM/Optimize.cpp

  LINK_LIBS
  TweezeSupport
)

add_subdirectory(GPU)
