//===- InitAll.h - Registration of all that Tweeze uses ---------*- C++ -*-===//

#ifndef TWEEZE_INITALL_H
#define TWEEZE_INITALL_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace mlir::tweeze {

/// Adds the Tweeze dialect, the upstream dialects that its pipelines take and
/// make, and the interface implementations that they need.
void registerDialects(DialectRegistry &registry);

/// Makes Tweeze's passes and pipelines known by name.
void registerPasses();

} // namespace mlir::tweeze

#endif // TWEEZE_INITALL_H
