add_tweeze_library(TweezeEmit
  Bytes.cpp
  FloatRounder.cpp
  HashTable.cpp
  KernelBuilder.cpp
  NumberSyntax.cpp
  Strings.cpp
  Utf8.cpp
  Utf8Index.cpp

  LINK_LIBS
  TweezeSupport
)
