add_tweeze_unittest(TweezeJITTests
  ExecutableTest.cpp
  OwnershipTest.cpp
  ScheduleTest.cpp
  StringsTest.cpp
  ThreadsTest.cpp

  LINK_LIBS
  TweezeJIT
)
