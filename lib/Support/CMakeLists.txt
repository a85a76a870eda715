add_tweeze_library(TweezeSupport
  Kernels.cpp
  TensorBuilder.cpp

  LINK_LIBS
  TweezeDialect
)
