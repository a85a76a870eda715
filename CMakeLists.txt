cmake_minimum_required(VERSION 3.22)
project(Tweeze VERSION 0.1.0 LANGUAGES C CXX)

option(TWEEZE_INCLUDE_TESTS "Build Tweeze's tests" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(TweezeDependencies)
include(AddTweeze)

add_subdirectory(include/tweeze)
add_subdirectory(lib)
add_subdirectory(tools)
if(TWEEZE_INCLUDE_TESTS)
  add_subdirectory(unittests)
  add_subdirectory(test)
endif()
