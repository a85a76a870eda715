add_tweeze_library(TweezeCAPI
  BareCall.cpp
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
set_property(SOURCE BareCall.cpp APPEND PROPERTY COMPILE_OPTIONS ${TWEEZE_CALLER_FLAGS})
