add_tweeze_unittest(TweezeGPUTests
  CallTest.cpp
  KernelTest.cpp
  SimulatorTest.cpp

  LINK_LIBS
  TweezeJIT
)
