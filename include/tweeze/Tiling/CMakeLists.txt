tweeze_tablegen(TweezeTilingPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name TweezeTiling"
)
