add_tweeze_library(TweezeDialect
  Bytecode.cpp
  Folding.cpp
  IndexingOps.cpp
  Shapes.cpp
  StorageOps.cpp
  StringOps.cpp
  TweezeDialect.cpp

  LINK_LIBS
  TweezeUpstream
)
