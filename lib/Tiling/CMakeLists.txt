add_tweeze_library(TweezeTiling
  SplitChecks.cpp
  TilingInterfaceImpl.cpp

  LINK_LIBS
  TweezeDialect
  TweezeSupport
)
