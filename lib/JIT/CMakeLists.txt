add_tweeze_library(TweezeJIT
  Errors.cpp
  Signature.cpp
  Tensor.cpp

  LINK_LIBS
  TweezeRuntime
  TweezeUpstream
)
