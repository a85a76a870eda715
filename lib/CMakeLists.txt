add_subdirectory(JIT)
add_subdirectory(Runtime)
