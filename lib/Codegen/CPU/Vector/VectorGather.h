//===- VectorGather.h - Gathering many elements at once ---------*- C++ -*-===//
//
// A gather of single elements from a table in the cache spends its time on
// checks and addresses. This runs such a kernel with one iteration in each lane
// of a vector.
//
//===----------------------------------------------------------------------===//

#ifndef TWEEZE_LIB_CODEGEN_CPU_VECTOR_VECTORGATHER_H
#define TWEEZE_LIB_CODEGEN_CPU_VECTOR_VECTORGATHER_H

#include "Codegen/BodyEmitter.h"
#include "Codegen/CPU/Cpu.h"

namespace mlir::tweeze {

/// Returns whether the kernel is such a gather along `loop`, and gains.
bool isVectorGather(const KernelInfo &kernel, const Cpu &cpu, unsigned loop);

/// Does as many of the `length` iterations from `first` on as fill whole
/// vectors and have no offender, and returns how many that is.
Value buildVectorGather(ScalarBuilder &b, const KernelInfo &kernel,
                        const Cpu &cpu, BodyEmitter &body, unsigned loop,
                        ArrayRef<Value> first, Value length);

} // namespace mlir::tweeze

#endif // TWEEZE_LIB_CODEGEN_CPU_VECTOR_VECTORGATHER_H
