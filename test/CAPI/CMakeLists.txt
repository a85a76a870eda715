add_tweeze_executable(tweeze-capi-jit-test jit.c LINK_LIBS TweezeCAPI)
# Upstream's C API is static. As a target it would bring a second, static MLIR.
add_tweeze_executable(tweeze-capi-dialect-test dialect.c
  LINK_LIBS $<TARGET_FILE:MLIRCAPIIR> TweezeCAPI)
