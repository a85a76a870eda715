add_subdirectory(tweeze-opt)
add_subdirectory(tweeze-run)
