# The whole runtime in one archive, for what tweeze-compile emits.
add_tweeze_library(TweezeAot
  Call.cpp
  CallOnGpu.cpp
  CpuFeatures.cpp
  $<TARGET_OBJECTS:TweezeCudaRuntime>
  $<TARGET_OBJECTS:TweezeRuntime>

  LINK_LIBS
  Threads::Threads
  ${CMAKE_DL_LIBS}
)
