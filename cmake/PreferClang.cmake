# The presets' toolchain file: Clang 22 where it is installed and no other
# compiler was asked for.

if(NOT CMAKE_C_COMPILER AND NOT CMAKE_CXX_COMPILER
   AND NOT DEFINED ENV{CC} AND NOT DEFINED ENV{CXX})
  find_program(TWEEZE_CLANG clang-22)
  find_program(TWEEZE_CLANGXX clang++-22)
  if(TWEEZE_CLANG AND TWEEZE_CLANGXX)
    set(CMAKE_C_COMPILER ${TWEEZE_CLANG} CACHE FILEPATH "C compiler")
    set(CMAKE_CXX_COMPILER ${TWEEZE_CLANGXX} CACHE FILEPATH "C++ compiler")
  endif()
endif()
