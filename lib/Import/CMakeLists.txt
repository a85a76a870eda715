add_tweeze_library(TweezeImport
  ArithmeticImports.cpp
  CoreImports.cpp
  DialectStubs.cpp
  ForeignAttrs.cpp
  Import.cpp
  OpImport.cpp
  ShapeImports.cpp

  LINK_LIBS
  TweezeDialect
  TweezeSupport
)
tweeze_guide_fuzzer(TweezeImport)
