add_tweeze_library(TweezeTransforms
  AllocateEarly.cpp
  Attributes.cpp
  EnforceLimits.cpp
  FormKernels.cpp
  FreeEarly.cpp
  FuseProducers.cpp
  LowerAffine.cpp
  MergeSiblings.cpp
  PrepareBufferization.cpp
  ShareValues.cpp

  LINK_LIBS
  TweezeDialect
  TweezeSupport
)
