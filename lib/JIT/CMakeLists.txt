add_tweeze_library(TweezeJIT
  Device.cpp
  Errors.cpp
  Signature.cpp
  Tensor.cpp

  LINK_LIBS
  TweezeRuntime
  TweezeUpstream
)
