add_tweeze_unittest(TweezeSafetyTests
  DetectionTest.cpp
  ProgramTest.cpp
  Sample.cpp

  LINK_LIBS
  TweezeJIT
)
set_source_files_properties(Sample.cpp PROPERTIES
  COMPILE_DEFINITIONS TWEEZE_PROGRAMS="${CMAKE_CURRENT_SOURCE_DIR}/programs.mlir")
