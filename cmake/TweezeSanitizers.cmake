# With TWEEZE_SANITIZE, instruments everything that is declared after this file
# is included. docs/testing.md describes that build.

# Lets libFuzzer see which branches of `target` an input takes. Unoptimised, it
# would try several times fewer.
function(tweeze_guide_fuzzer target)
  if(TWEEZE_SANITIZE)
    target_compile_options(${target} PRIVATE -O1 -fsanitize=fuzzer-no-link)
  endif()
endfunction()

if(NOT TWEEZE_SANITIZE)
  return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang"
   OR NOT CMAKE_CXX_COMPILER_VERSION MATCHES "^${LLVM_VERSION_MAJOR}\\.")
  message(FATAL_ERROR
    "TWEEZE_SANITIZE needs Clang ${LLVM_VERSION_MAJOR}, since LLVM's pass "
    "instruments generated code for the runtime of its own release.")
endif()

set(TWEEZE_SANITIZER_FLAGS -fsanitize=address,undefined)
# For files that call generated code, in front of which no type is recorded.
set(TWEEZE_CALLER_FLAGS -fno-sanitize=function)
add_compile_definitions(TWEEZE_SANITIZE)
# Checks that are calls compile much faster than those that are inlined.
add_compile_options(${TWEEZE_SANITIZER_FLAGS} -fno-sanitize-recover=all
  -fsanitize-address-outline-instrumentation)
add_link_options(${TWEEZE_SANITIZER_FLAGS})

add_library(TweezeSanitizerOptions OBJECT ${PROJECT_SOURCE_DIR}/cmake/SanitizerOptions.c)
