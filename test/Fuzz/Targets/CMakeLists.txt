# The programs that only the sanitizer build has.

function(add_tweeze_fuzzer name)
  add_tweeze_executable(tweeze-fuzz-${name} ${ARGN})
  target_link_options(tweeze-fuzz-${name} PRIVATE -fsanitize=fuzzer)
endfunction()

foreach(format Json Npy Text)
  string(TOLOWER ${format} name)
  add_tweeze_fuzzer(${name} Format.cpp LINK_LIBS TweezeIO)
  target_compile_definitions(tweeze-fuzz-${name} PRIVATE
    TWEEZE_PARSE=io::parse${format} TWEEZE_PRINT=io::print${format})
endforeach()

add_tweeze_fuzzer(import Import.cpp LINK_LIBS TweezeImport)

if(NOT TWEEZE_BUILD_PYTHON)
  return()
endif()
# AddressSanitizer must be in a process from its start, so these embed Python.
find_package(Python REQUIRED COMPONENTS Interpreter Development.Embed)
add_tweeze_library(TweezeEmbeddedPython EmbeddedPython.cpp LINK_LIBS Python::Python)
target_compile_definitions(TweezeEmbeddedPython PRIVATE
  TWEEZE_PYTHON="${Python_EXECUTABLE}" TWEEZE_PACKAGE="${PROJECT_BINARY_DIR}/python")
add_dependencies(TweezeEmbeddedPython TweezePython)

add_tweeze_executable(tweeze-python tweeze-python.cpp LINK_LIBS TweezeEmbeddedPython)

add_tweeze_fuzzer(arrow Arrow.cpp LINK_LIBS TweezeEmbeddedPython)
target_include_directories(tweeze-fuzz-arrow SYSTEM PRIVATE
  ${PROJECT_SOURCE_DIR}/python/src $<TARGET_PROPERTY:TweezePython,INCLUDE_DIRECTORIES>)
target_compile_options(tweeze-fuzz-arrow PRIVATE -fexceptions)
# The module calls libFuzzer's hooks.
set_target_properties(tweeze-fuzz-arrow PROPERTIES ENABLE_EXPORTS ON)
