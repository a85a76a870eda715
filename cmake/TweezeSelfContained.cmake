# tweeze_link_self_contained(target)
#
# Makes a shared library or module need no LLVM or MLIR where it is installed,
# and hides their symbols. Only linking changes, so the target shares its objects
# with the rest of the build.

# This property is looked up on the target that is being linked.
set(self_contained $<BOOL:$<TARGET_PROPERTY:TWEEZE_SELF_CONTAINED>>)

add_library(TweezeStaticUpstream INTERFACE)
set_property(TARGET TweezeUpstream PROPERTY INTERFACE_LINK_LIBRARIES
  $<BUILD_INTERFACE:$<IF:${self_contained},TweezeStaticUpstream,MLIR>>
  $<BUILD_INTERFACE:$<$<NOT:${self_contained}>:LLVM>>)

function(tweeze_link_self_contained target)
  # MLIR's imported targets would bring the shared LLVM back, so the archives go
  # by path. The linker takes from them what it needs.
  file(GLOB archives ${LLVM_LIBRARY_DIR}/libMLIR*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
  find_library(TWEEZE_ZLIB NAMES z libz.so.1)
  find_library(TWEEZE_ZSTD NAMES zstd libzstd.so.1)
  if(NOT archives OR NOT TWEEZE_ZLIB OR NOT TWEEZE_ZSTD)
    message(FATAL_ERROR
      "${target} needs the static LLVM and MLIR, zlib and zstd. On Debian, "
      "install llvm-22-dev, libmlir-22-dev, zlib1g and libzstd1.")
  endif()
  list(JOIN archives "," archives)
  set_property(TARGET TweezeStaticUpstream PROPERTY INTERFACE_LINK_LIBRARIES
    "$<LINK_GROUP:RESCAN,${archives}>" ${TWEEZE_ZLIB} ${TWEEZE_ZSTD} ${CMAKE_DL_LIBS})

  set_target_properties(${target} PROPERTIES TWEEZE_SELF_CONTAINED ON)
  target_link_options(${target} PRIVATE LINKER:--gc-sections,--exclude-libs,ALL)
endfunction()
