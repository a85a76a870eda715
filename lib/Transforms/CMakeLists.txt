add_tweeze_library(TweezeTransforms
  FormKernels.cpp
  FuseProducers.cpp
  MergeSiblings.cpp
  PrepareBufferization.cpp

  LINK_LIBS
  TweezeDialect
  TweezeSupport
)
