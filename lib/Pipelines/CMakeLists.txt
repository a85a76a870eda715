add_tweeze_library(TweezePipelines
  LowerToLLVM.cpp
  LowerToNVVM.cpp
  Stages.cpp

  LINK_LIBS
  TweezeCodegen
  TweezeGPUCodegen
  TweezeImport
  TweezeToLinalg
  TweezeTransforms
)
