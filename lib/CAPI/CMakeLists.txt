add_tweeze_library(TweezeCAPI
  Device.cpp
  Dialect.cpp
  Error.cpp
  JIT.cpp
  Tensor.cpp

  LINK_LIBS
  TweezeDialect
  TweezeInitAll
  TweezeJIT
)
