add_tweeze_library(TweezeJIT
  Device.cpp
  Errors.cpp
  GpuStream.cpp
  Signature.cpp
  Tensor.cpp

  LINK_LIBS
  TweezeCudaRuntime
  TweezeRuntime
  TweezeUpstream
)
