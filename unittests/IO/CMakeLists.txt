add_tweeze_unittest(TweezeIOTests
  JsonTest.cpp
  NpyTest.cpp
  TextTest.cpp

  LINK_LIBS
  TweezeIO
)
