add_tweeze_library(TweezeSupport
  Kernels.cpp
  ScalarBuilder.cpp
  TensorBuilder.cpp

  LINK_LIBS
  TweezeUpstream
)
