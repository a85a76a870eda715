# Builds nanoarrow's C library, which reads Arrow's types and layouts for the
# Python package. Debian has no package of it, so it comes from the source
# distribution of its own Python package. That holds DLPack's header too.

set(NANOARROW_VERSION_MAJOR 0)
set(NANOARROW_VERSION_MINOR 9)
set(NANOARROW_VERSION_PATCH 0)
set(NANOARROW_VERSION
  ${NANOARROW_VERSION_MAJOR}.${NANOARROW_VERSION_MINOR}.${NANOARROW_VERSION_PATCH})
set(expected_hash 1ce15bbed8532839347faa78824c5dbd3769bff60661003e34c6fba5dd881bd3)

set(TWEEZE_NANOARROW_ARCHIVE "" CACHE FILEPATH
  "nanoarrow-${NANOARROW_VERSION}.tar.gz; if empty, it is downloaded")

set(folder ${PROJECT_BINARY_DIR}/nanoarrow)
set(unpacked ${folder}/nanoarrow-${NANOARROW_VERSION})
if(NOT EXISTS ${unpacked})
  set(archive ${TWEEZE_NANOARROW_ARCHIVE})
  if(NOT archive)
    set(archive ${unpacked}.tar.gz)
    if(DEFINED ENV{PIP_INDEX_URL})
      set(index --index-url $ENV{PIP_INDEX_URL})
    endif()
    # `pip download` would build the whole package, just to read its metadata.
    execute_process(OUTPUT_QUIET COMMAND ${Python_EXECUTABLE} -m unearth ${index}
      --no-binary --download ${folder} nanoarrow==${NANOARROW_VERSION})
  endif()
  if(EXISTS ${archive})
    file(SHA256 ${archive} hash)
  endif()
  if(NOT hash STREQUAL expected_hash)
    message(FATAL_ERROR "${archive} is missing or damaged. Without a network, set "
      "TWEEZE_NANOARROW_ARCHIVE to nanoarrow ${NANOARROW_VERSION}'s source distribution.")
  endif()
  file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${folder})
endif()

# Its own CMake files are not all in that distribution.
set(root ${unpacked}/subprojects/arrow-nanoarrow/src)
configure_file(${root}/nanoarrow/nanoarrow_config.h.in
  ${folder}/include/nanoarrow/nanoarrow_config.h)
configure_file(${unpacked}/src/nanoarrow/dlpack_abi.h ${folder}/include/dlpack.h COPYONLY)
add_library(TweezeNanoarrow STATIC
  ${root}/nanoarrow/common/array.c
  ${root}/nanoarrow/common/schema.c
  ${root}/nanoarrow/common/utils.c
)
target_include_directories(TweezeNanoarrow SYSTEM PUBLIC ${root} ${folder}/include)
