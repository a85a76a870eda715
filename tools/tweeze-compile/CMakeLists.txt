add_tweeze_executable(tweeze-compile tweeze-compile.cpp LINK_LIBS TweezeCompiler)
add_dependencies(tweeze-compile TweezeAot)
