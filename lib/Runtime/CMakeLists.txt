add_compile_options(${TWEEZE_CALLER_FLAGS})

# The runtime depends on no part of LLVM.
add_tweeze_library(TweezeRuntime
  CallScope.cpp
  GuardedAllocator.cpp
  HostAllocator.cpp
  PooledAllocator.cpp
  Status.cpp
  ThreadPool.cpp

  LINK_LIBS
  $<BUILD_INTERFACE:${PTHREADPOOL_LIBRARY}>
  Threads::Threads
)
target_include_directories(TweezeRuntime SYSTEM PRIVATE ${PTHREADPOOL_INCLUDE_DIR})

add_subdirectory(Aot)
add_subdirectory(Cuda)
