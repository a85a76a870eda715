tweeze_tablegen(TweezeImportPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name TweezeImport"
)
