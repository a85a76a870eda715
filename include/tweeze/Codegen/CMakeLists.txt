tweeze_tablegen(TweezeCodegenPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name TweezeCodegen"
)
add_subdirectory(GPU)
