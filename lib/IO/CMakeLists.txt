# Private to Tweeze's tools and tests.
add_tweeze_library(TweezeIO
  Files.cpp
  JsonParser.cpp
  JsonPrinter.cpp
  Npy.cpp
  NpyHeader.cpp
  NumberTable.cpp
  Numbers.cpp
  Records.cpp
  Support.cpp
  Text.cpp

  LINK_LIBS
  TweezeJIT
)
tweeze_guide_fuzzer(TweezeIO)
