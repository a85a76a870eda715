add_tweeze_library(TweezeFrontend
  Messages.cpp
  Nesting.cpp
  ProgramReader.cpp

  LINK_LIBS
  TweezeInitAll
)
