tweeze_tablegen(TweezeConversionPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name TweezeConversion"
)
