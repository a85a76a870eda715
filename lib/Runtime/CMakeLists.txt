add_compile_options(${TWEEZE_CALLER_FLAGS})

# The runtime depends on no part of LLVM.
add_tweeze_library(TweezeRuntime
  CallScope.cpp
  Cancellation.cpp
  CpuQuota.cpp
  GuardedAllocator.cpp
  HashSeed.cpp
  HostAllocator.cpp
  ParallelFor.cpp
  PooledAllocator.cpp
  Status.cpp
  Threads.cpp
  Workers.cpp

  LINK_LIBS
  Threads::Threads
)
target_link_libraries(TweezeRuntime PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)

add_subdirectory(Aot)
add_subdirectory(Cuda)
