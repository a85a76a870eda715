add_tweeze_library(TweezeDialect
  ArrayOps.cpp
  Bytecode.cpp
  CheckOps.cpp
  Folding.cpp
  IndexingOps.cpp
  LookupOps.cpp
  NumberOps.cpp
  Shapes.cpp
  StorageOps.cpp
  StringOps.cpp
  StringShapeChecks.cpp
  TweezeDialect.cpp

  LINK_LIBS
  TweezeUpstream
)
