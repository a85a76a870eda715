add_subdirectory(IO)
add_subdirectory(JIT)
add_subdirectory(Runtime)
