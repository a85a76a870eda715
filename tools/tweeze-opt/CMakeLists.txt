add_tweeze_executable(tweeze-opt tweeze-opt.cpp LINK_LIBS TweezeFrontend)
