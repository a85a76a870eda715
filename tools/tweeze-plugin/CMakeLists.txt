add_library(TweezePlugin MODULE tweeze-plugin.cpp)
tweeze_set_compile_options(TweezePlugin)
target_link_libraries(TweezePlugin PRIVATE TweezeInitAll)
set_target_properties(TweezePlugin PROPERTIES PREFIX "")
