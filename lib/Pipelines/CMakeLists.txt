add_tweeze_library(TweezePipelines
  LowerToLLVM.cpp
  Stages.cpp

  LINK_LIBS
  TweezeCodegen
  TweezeToLinalg
  TweezeTransforms
)
