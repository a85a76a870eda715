add_tweeze_unittest(TweezeIOTests
  JsonTest.cpp
  NpyTest.cpp
  TableTest.cpp
  TextTest.cpp

  LINK_LIBS
  TweezeIO
)
