add_subdirectory(tweeze-opt)
add_subdirectory(tweeze-run)
add_subdirectory(tweeze-compile)
