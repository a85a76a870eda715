//===- GatherPlan.cpp - An eager gather_nd in its kernel's form -----------===//

#include "GatherPlan.h"

#include <algorithm>

using namespace tweeze::python;

void Layout::append(int64_t extent, int64_t stride) {
  shape[rank] = extent;
  // One that does not matter must not narrow the unit.
  strides[rank++] = extent > 1 && !isEmpty ? stride : 0;
}

void Layout::appendEach(int begin, int end) {
  for (int dim = begin; dim < end; ++dim)
    append(array.shape[dim], array.strides[dim]);
}

int Layout::appendMerged(int begin, int end) {
  int first = rank;
  for (int dim = begin; dim < end; ++dim) {
    int64_t extent = array.shape[dim];
    int64_t stride = array.strides[dim];
    if (rank > first && extent == 1)
      continue;
    if (rank > first && (isEmpty || shape[rank - 1] == 1 ||
                         strides[rank - 1] == extent * stride))
      extent *= shape[--rank];
    append(extent, stride);
  }
  return rank - first;
}

int64_t Layout::takeRun(int begin, int &end) const {
  int64_t run = array.getItemSize();
  while (end > begin && (isEmpty || array.shape[end - 1] == 1 ||
                         array.strides[end - 1] == run))
    run *= array.shape[--end];
  return run;
}

int64_t Layout::chooseUnit(int64_t run) const {
  uint64_t bits = sizeof(int64_t) | run;
  if (!isEmpty)
    bits |= reinterpret_cast<uintptr_t>(array.data);
  for (int dim = 0; dim < rank; ++dim)
    bits |= strides[dim];
  return static_cast<int64_t>(bits & -bits);
}

void Layout::setUnit(int64_t size) {
  unit = size;
  uint64_t rowMajor = 1;
  for (int dim = rank; dim-- > 0; rowMajor *= shape[dim]) {
    auto expected = static_cast<int64_t>(rowMajor);
    strides[dim] = shape[dim] > 1 && !isEmpty
                       ? strides[dim] >> __builtin_ctzll(size)
                       : expected;
    isStrided |= strides[dim] != expected;
  }
}

const char *GatherPlan::findMismatch(const Array &params, const Array &indices,
                                     int64_t batchDims) {
  if (batchDims < 0 || batchDims >= std::min(params.rank, indices.rank))
    return "batch_dims must be at least 0 and less than both ranks";
  if (indices.shape[indices.rank - 1] > params.rank - batchDims)
    return "batch_dims plus the last extent of indices must be at most the "
           "rank of params";
  if (!std::equal(params.shape, params.shape + batchDims, indices.shape))
    return "the batch extents must be equal";
  return nullptr;
}

/// A static width unrolls a row's copy, but each one is another kernel.
static bool deservesOwnKernel(int64_t width) {
  return width > 0 &&
         (width <= 16 || (width <= 128 && (width & (width - 1)) == 0));
}

GatherPlan::GatherPlan(const Array &params, const Array &indices, int batchDims)
    : table(params), tuples(indices) {
  int depthDim = indices.rank - 1;
  auto depth = static_cast<int>(indices.shape[depthDim]);
  int sliceBegin = batchDims + depth;

  if (table.appendMerged(0, batchDims) > 1 ||
      tuples.appendMerged(0, batchDims) > 1) {
    table.rank = tuples.rank = 0;
    table.appendEach(0, batchDims);
    tuples.appendEach(0, batchDims);
  }
  int batchRank = table.rank;
  if (tuples.appendMerged(batchDims, depthDim) == 0)
    tuples.append(1, 0);
  tuples.appendEach(depthDim, indices.rank);
  tuples.setUnit(indices.getItemSize());

  int sliceEnd = params.rank;
  int64_t run = table.takeRun(sliceBegin, sliceEnd);
  table.appendEach(batchDims, sliceBegin);
  table.appendMerged(sliceBegin, sliceEnd);
  int64_t unit = table.chooseUnit(run);
  int64_t width = run >> __builtin_ctzll(unit);
  // G1 needs a dimension after the batch.
  bool hasWidth = width != 1 || depth == 0;
  if (hasWidth)
    table.append(width, unit);
  table.setUnit(unit);

  kind = {batchRank,
          depth,
          unit,
          table.rank,
          hasWidth && deservesOwnKernel(width) ? width : -1,
          table.isStrided,
          tuples.unit,
          PyDataType_ISUNSIGNED(indices.dtype),
          tuples.rank,
          tuples.isStrided};

  resultRank = 0;
  numBytes = static_cast<double>(params.getItemSize() + depth * tuples.unit);
  auto addExtent = [&](int64_t extent) {
    resultShape[resultRank++] = extent;
    numBytes *= static_cast<double>(std::max<int64_t>(extent, 1));
  };
  std::for_each(indices.shape, indices.shape + depthDim, addExtent);
  std::for_each(params.shape + sliceBegin, params.shape + params.rank,
                addExtent);
}
