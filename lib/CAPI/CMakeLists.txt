add_tweeze_library(TweezeCAPI
  BareCall.cpp
  Device.cpp
  Dialect.cpp
  Error.cpp
  Inference.cpp
  JIT.cpp
  Tensor.cpp

  LINK_LIBS
  TweezeDialect
  TweezeInitAll
  TweezeJIT
)
