tweeze_tablegen(TweezeGPUPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name TweezeGPU")
