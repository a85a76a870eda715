add_tweeze_executable(tweeze-compile
  EmitKernels.cpp
  tweeze-compile.cpp

  LINK_LIBS
  TweezeInitAll
  TweezePipelines
)
