add_tweeze_executable(tweeze-example-jit jit.cpp LINK_LIBS TweezeJIT)
