target_sources(TweezeDialect PRIVATE ScalarBuilder.cpp)
