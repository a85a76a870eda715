add_tweeze_unittest(TweezeRuntimeTests
  CpuQuotaTest.cpp

  LINK_LIBS
  TweezeRuntime
)
