add_tweeze_library(TweezeConformance
  Case.cpp
  Check.cpp
  Run.cpp
  Source.cpp

  LINK_LIBS
  TweezeIO
)
target_include_directories(TweezeConformance PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

add_tweeze_executable(tweeze-conformance tweeze-conformance.cpp
  LINK_LIBS TweezeConformance)
