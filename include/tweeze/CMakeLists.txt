configure_file(Version.h.in Version.h)

add_subdirectory(Codegen)
add_subdirectory(Conversion)
add_subdirectory(Dialect)
add_subdirectory(Tiling)
add_subdirectory(Transforms)
