# tweeze_link_self_contained(target)
#
# Makes a shared library or module need no LLVM, MLIR or pthreadpool where it is
# installed, and hides their symbols. The files that TWEEZE_BUNDLED_LIBRARIES
# lists must be installed beside it. Only linking changes, so the target shares
# its objects with the rest of the build.

# This property is looked up on the target that is being linked.
set(self_contained $<BOOL:$<TARGET_PROPERTY:TWEEZE_SELF_CONTAINED>>)

add_library(TweezeStaticUpstream INTERFACE)
set_property(TARGET TweezeUpstream PROPERTY INTERFACE_LINK_LIBRARIES
  $<BUILD_INTERFACE:$<IF:${self_contained},TweezeStaticUpstream,MLIR>>
  $<BUILD_INTERFACE:$<$<NOT:${self_contained}>:LLVM>>)

# Debian has pthreadpool only as a shared library.
if(NOT PTHREADPOOL_LIBRARY MATCHES "\\.a$")
  set(TWEEZE_SHARED_PTHREADPOOL ${PTHREADPOOL_LIBRARY})
  set(TWEEZE_BUNDLED_LIBRARIES ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libtweeze_pthreadpool.so)
  set(PTHREADPOOL_LIBRARY
    $<IF:${self_contained},${TWEEZE_BUNDLED_LIBRARIES},${PTHREADPOOL_LIBRARY}>)
endif()

# Gives the copy's file and its functions names of their own, so that it and
# another library's pthreadpool never stand in for each other.
function(tweeze_bundle_pthreadpool target patchelf)
  file(READ ${PTHREADPOOL_INCLUDE_DIR}/pthreadpool.h header)
  string(REGEX MATCHALL "pthreadpool_[a-z0-9_]+" names "${header}")
  list(REMOVE_DUPLICATES names)
  list(TRANSFORM names REPLACE ".+" "\\0 __wrap_\\0\n" OUTPUT_VARIABLE renamings)
  list(TRANSFORM names PREPEND "LINKER:--wrap=" OUTPUT_VARIABLE options)
  target_link_options(${target} PRIVATE ${options})

  cmake_path(GET TWEEZE_BUNDLED_LIBRARIES FILENAME soname)
  set(copy ${PROJECT_BINARY_DIR}/CMakeFiles/${soname})
  file(WRITE ${copy}.names ${renamings})
  execute_process(
    COMMAND ${patchelf} --rename-dynamic-symbols ${copy}.names
      --output ${copy} ${TWEEZE_SHARED_PTHREADPOOL}
    COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${patchelf} --set-soname ${soname} ${copy}
    COMMAND_ERROR_IS_FATAL ANY)
  file(MAKE_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  file(COPY_FILE ${copy} ${TWEEZE_BUNDLED_LIBRARIES} ONLY_IF_DIFFERENT)
endfunction()

function(tweeze_link_self_contained target)
  # MLIR's imported targets would bring the shared LLVM back, so the archives go
  # by path. The linker takes from them what it needs.
  file(GLOB archives ${LLVM_LIBRARY_DIR}/libMLIR*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
  find_library(TWEEZE_ZLIB NAMES z libz.so.1)
  find_library(TWEEZE_ZSTD NAMES zstd libzstd.so.1)
  find_program(patchelf patchelf HINTS ${PROJECT_SOURCE_DIR}/.venv/bin NO_CACHE)
  if(NOT archives OR NOT TWEEZE_ZLIB OR NOT TWEEZE_ZSTD OR NOT patchelf)
    message(FATAL_ERROR
      "${target} needs the static LLVM and MLIR, zlib, zstd and patchelf 0.18. "
      "On Debian, install llvm-22-dev, libmlir-22-dev, zlib1g and libzstd1; "
      "`make venv` or `pip install patchelf` gives the last.")
  endif()
  list(JOIN archives "," archives)
  set_property(TARGET TweezeStaticUpstream PROPERTY INTERFACE_LINK_LIBRARIES
    "$<LINK_GROUP:RESCAN,${archives}>" ${TWEEZE_ZLIB} ${TWEEZE_ZSTD} ${CMAKE_DL_LIBS})

  if(TWEEZE_BUNDLED_LIBRARIES)
    tweeze_bundle_pthreadpool(${target} ${patchelf})
  endif()

  set_target_properties(${target} PROPERTIES
    TWEEZE_SELF_CONTAINED ON
    BUILD_WITH_INSTALL_RPATH ON
    INSTALL_RPATH $ORIGIN)
  target_link_options(${target} PRIVATE LINKER:--gc-sections,--exclude-libs,ALL)
endfunction()
