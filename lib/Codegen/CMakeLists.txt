add_tweeze_library(TweezeCodegen
  BodyEmitter.cpp
  ExpandDeallocations.cpp
  KernelInfo.cpp
  LowerExpandShape.cpp
  CPU/Broadcasts.cpp
  CPU/LoopNest.cpp
  CPU/Prefetcher.cpp
  CPU/RowQueue.cpp
  CPU/Rows.cpp
  CPU/Runs.cpp
  CPU/ScheduleForCpu.cpp
  CPU/Tasks.cpp
  CPU/UsualPath.cpp
  CPU/VectorGather.cpp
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
