tweeze_tablegen(TweezeOpsIncGen TweezeOps.td
  TweezeDialect.h.inc -gen-dialect-decls
  TweezeDialect.cpp.inc -gen-dialect-defs
  TweezeOps.h.inc -gen-op-decls
  TweezeOps.cpp.inc -gen-op-defs
)
tweeze_tablegen(TweezeBaseIncGen TweezeBase.td
  TweezeAttrs.h.inc "-gen-attrdef-decls -attrdefs-dialect=tweeze"
  TweezeAttrs.cpp.inc "-gen-attrdef-defs -attrdefs-dialect=tweeze"
  TweezeEnums.h.inc -gen-enum-decls
  TweezeEnums.cpp.inc -gen-enum-defs
  TweezeTypes.h.inc "-gen-typedef-decls -typedefs-dialect=tweeze"
  TweezeTypes.cpp.inc "-gen-typedef-defs -typedefs-dialect=tweeze"
)
tweeze_tablegen(TweezeInterfacesIncGen TweezeInterfaces.td
  TweezeInterfaces.h.inc -gen-op-interface-decls
  TweezeInterfaces.cpp.inc -gen-op-interface-defs
)
