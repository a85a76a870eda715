foreach(tool FileCheck not split-file mlir-opt mlir-runner mlir-translate)
  if(NOT EXISTS ${LLVM_TOOLS_BINARY_DIR}/${tool})
    message(FATAL_ERROR
      "The tests need ${tool} in ${LLVM_TOOLS_BINARY_DIR}. Install "
      "llvm-22-tools and mlir-22-tools (or LLVM built with "
      "LLVM_INSTALL_UTILS=ON), or configure with -DTWEEZE_INCLUDE_TESTS=OFF.")
  endif()
endforeach()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
