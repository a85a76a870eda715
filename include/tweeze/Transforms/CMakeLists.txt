tweeze_tablegen(TweezeTransformsPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name TweezeTransforms"
)
