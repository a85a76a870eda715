add_subdirectory(tweeze-opt)
