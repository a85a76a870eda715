//===- CpuFeatures.h - What code may need of a processor --------*- C++ -*-===//

#ifndef TWEEZE_LIB_RUNTIME_AOT_CPUFEATURES_H
#define TWEEZE_LIB_RUNTIME_AOT_CPUFEATURES_H

#include <string>
#include <string_view>
#include <vector>

namespace mlir::tweeze::runtime::aot {

/// Returns LLVM's names of the features whose instructions it may choose for
/// Tweeze's code. Others, such as those for cryptography, are never needed.
std::vector<std::string_view> getCheckedFeatures();

/// Returns those of the comma-separated `features` that this processor lacks,
/// or that the system has not enabled, in the same form.
std::string findMissingFeatures(std::string_view features);

} // namespace mlir::tweeze::runtime::aot

#endif // TWEEZE_LIB_RUNTIME_AOT_CPUFEATURES_H
