add_tweeze_library(TweezeTransforms
  Attributes.cpp
  EnforceLimits.cpp
  LowerAffine.cpp
  Buffers/AllocateEarly.cpp
  Buffers/FreeEarly.cpp
  Buffers/PrepareBufferization.cpp
  Fusion/FormKernels.cpp
  Fusion/FuseProducers.cpp
  Fusion/MergeSiblings.cpp
  Fusion/ShareValues.cpp

  LINK_LIBS
  TweezeDialect
  TweezeSupport
)
