foreach(tool FileCheck not split-file mlir-opt mlir-runner mlir-translate)
  if(NOT EXISTS ${LLVM_TOOLS_BINARY_DIR}/${tool})
    message(FATAL_ERROR
      "The tests need ${tool} in ${LLVM_TOOLS_BINARY_DIR}. Install "
      "llvm-22-tools and mlir-22-tools (or LLVM built with "
      "LLVM_INSTALL_UTILS=ON), or configure with -DTWEEZE_INCLUDE_TESTS=OFF.")
  endif()
endforeach()

# An LLVM built from source has llvm-lit, or none, and then .venv's serves.
find_program(TWEEZE_LIT NAMES lit llvm-lit
  PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
if(NOT TWEEZE_LIT)
  set(TWEEZE_LIT ${PROJECT_SOURCE_DIR}/.venv/bin/lit)
endif()
file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
file(CREATE_LINK ${TWEEZE_LIT} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/tweeze-lit SYMBOLIC)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_subdirectory(CAPI)
add_subdirectory(Conformance)
if(TWEEZE_SANITIZE)
  add_subdirectory(Fuzz/Targets)
endif()
