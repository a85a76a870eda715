//===- Gather.cpp - The eager gather_nd's dispatch ------------------------===//
//
// Brings a call into the simplest form that moves the same bytes, so that few
// kernels serve every dtype, rank and layout:
//
//   params   [batch..., indexed..., slice...]   of 1, 2, 4 or 8-byte integers
//   indices  [batch..., tuples..., depth]
//
// Each group but `indexed` is one dimension, or none, unless strides forbid it.
// This is C++ because a tiny call takes less time than Python takes to plan it.
//
//===----------------------------------------------------------------------===//

#include "Function.h"

#include <algorithm>
#include <tuple>

using namespace tweeze::python;

/// A call that moves fewer bytes is over before another thread could run.
static constexpr double kMaxBriefBytes = 1 << 16;

namespace {
/// The dimensions of one operand of the kernel.
class Layout {
public:
  explicit Layout(const Array &array)
      : array(array), isEmpty(array.isEmpty()) {}

  void append(int64_t extent, int64_t byteStride) {
    shape[rank] = extent;
    strides[rank++] = extent > 1 && !isEmpty ? byteStride : 0;
  }

  /// Appends the array's dimensions [begin, end) as they are.
  void appendEach(int begin, int end) {
    for (int dim = begin; dim < end; ++dim)
      append(array.shape[dim], array.strides[dim]);
  }

  /// Appends them as few dimensions as their strides allow, and returns how
  /// many that is.
  int appendMerged(int begin, int end) {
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

  /// Returns how many bytes lie together at the end of the array's dimensions
  /// from `begin` on, and moves `end` before those that hold them.
  int64_t takeRun(int begin, int &end) const {
    int64_t run = array.getItemSize();
    while (end > begin && (isEmpty || array.shape[end - 1] == 1 ||
                           array.strides[end - 1] == run))
      run *= array.shape[--end];
    return run;
  }

  /// Returns the widest integer's size that divides `run` and every address.
  int64_t chooseUnit(int64_t run) const {
    uint64_t bits = sizeof(int64_t) | run;
    if (!isEmpty)
      bits |= reinterpret_cast<uintptr_t>(array.data);
    for (int dim = 0; dim < rank; ++dim)
      bits |= strides[dim];
    return static_cast<int64_t>(bits & -bits);
  }

  bool isContiguous(int64_t unit) const {
    int64_t expected = unit;
    for (int dim = rank; !isEmpty && dim-- > 0; expected *= shape[dim])
      if (shape[dim] > 1 && strides[dim] != expected)
        return false;
    return true;
  }

  TensorHandle createTensor(TweezeElementType type, int64_t unit) const {
    int64_t unitStrides[kMaxRank];
    bool isStrided = !isContiguous(unit);
    for (int dim = 0; isStrided && dim < rank; ++dim)
      unitStrides[dim] = strides[dim] / unit;
    TweezeTensor *tensor = nullptr;
    check(tweezeTensorCreateView(type, rank, shape,
                                 isStrided ? unitStrides : nullptr, array.data,
                                 array.getSpace(), &tensor));
    return TensorHandle(tensor);
  }

  int rank = 0;

private:
  static constexpr int kMaxRank = NPY_MAXDIMS + 1;

  const Array &array;
  bool isEmpty;
  int64_t shape[kMaxRank];
  /// In bytes, and 0 where they do not matter.
  int64_t strides[kMaxRank];
};
} // namespace

static std::string formatShape(const Array &array) {
  std::string text;
  for (int dim = 0; dim < array.rank; ++dim)
    text += (dim ? ", " : "") + std::to_string(array.shape[dim]);
  return "[" + text + "]";
}

/// Checks G1 and G2 here, since merging dimensions would hide a mismatch.
static void checkShapes(const Array &params, const Array &indices,
                        int64_t batchDims) {
  auto refuse = [&](const std::string &reason) {
    raiseValueError("gather_nd: " + reason + ", but params has shape " +
                    formatShape(params) + ", indices has shape " +
                    formatShape(indices) + " and batch_dims is " +
                    std::to_string(batchDims));
  };
  if (batchDims < 0 || batchDims >= std::min(params.rank, indices.rank))
    refuse("batch_dims must be at least 0 and less than both ranks");
  if (indices.shape[indices.rank - 1] > params.rank - batchDims)
    refuse("batch_dims plus the last extent of indices must be at most the "
           "rank of params");
  if (!std::equal(params.shape, params.shape + batchDims, indices.shape))
    refuse("the batch extents must be equal");
}

/// A static width unrolls a row's copy, but each one is another kernel.
static bool deservesOwnKernel(int64_t width) {
  return width > 0 &&
         (width <= 16 || (width <= 128 && (width & (width - 1)) == 0));
}

static TweezeElementType getIntegerType(int64_t size) {
  return size == 8   ? TweezeElementTypeI64
         : size == 4 ? TweezeElementTypeI32
         : size == 2 ? TweezeElementTypeI16
                     : TweezeElementTypeI8;
}

/// The parameters of tweeze._gather._emit that follow `mode`.
using Kind =
    std::tuple<int, int, int64_t, int, int64_t, bool, int64_t, bool, int, bool>;

/// Returns `getKernel(device, mode, *kind)`. Even that cache takes a sixth of a
/// tiny call, so the last answer is remembered, for as long as it is cached.
static nb::object findKernel(nb::handle getKernel, nb::handle device,
                             nb::handle mode, const Kind &kind) {
  struct Answer {
    nb::object device;
    nb::object mode;
    Kind kind;
    nb::object weakKernel;
  };
  // Never destroyed, since Python may be gone by then. The GIL guards it.
  static auto *last = new Answer;
  if (device.is(last->device) && mode.is(last->mode) && kind == last->kind)
    if (nb::object kernel = last->weakKernel(); !kernel.is_none())
      return kernel;
  nb::object kernel = std::apply(
      [&](auto... parts) { return getKernel(device, mode, parts...); }, kind);
  *last = {nb::borrow(device), nb::borrow(mode), kind, nb::weakref(kernel)};
  return kernel;
}

static nb::object gather(nb::handle getKernel, nb::handle paramsObject,
                         nb::handle indicesObject, nb::handle batchDimsObject,
                         nb::handle mode, nb::handle device) {
  Array params(paramsObject);
  Array indices = Array::getReadable(indicesObject);
  if (PyDataType_REFCHK(params.dtype))
    raiseError("wrong_dtype", "gather_nd: params", "numbers or strings",
               paramsObject.attr("dtype"));
  if (!PyDataType_ISINTEGER(indices.dtype))
    raiseError("wrong_dtype", "gather_nd: indices", "integers",
               indicesObject.attr("dtype"));
  int64_t requested = PyNumber_AsSsize_t(batchDimsObject.ptr(), nullptr);
  if (requested == -1 && PyErr_Occurred())
    throw nb::python_error();
  checkShapes(params, indices, requested);

  auto batchDims = static_cast<int>(requested);
  int depthDim = indices.rank - 1;
  auto depth = static_cast<int>(indices.shape[depthDim]);
  int sliceBegin = batchDims + depth;

  Layout table(params);
  Layout tuples(indices);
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

  int sliceEnd = params.rank;
  int64_t run = table.takeRun(sliceBegin, sliceEnd);
  table.appendEach(batchDims, sliceBegin);
  table.appendMerged(sliceBegin, sliceEnd);
  int64_t unit = table.chooseUnit(run);
  int64_t width = run / unit;
  // G1 needs a dimension after the batch.
  bool hasWidth = width != 1 || depth == 0;
  if (hasWidth)
    table.append(width, unit);

  int64_t indexSize = indices.getItemSize();
  nb::object kernel =
      findKernel(getKernel, device, mode,
                 {batchRank, depth, unit, table.rank,
                  hasWidth && deservesOwnKernel(width) ? width : -1,
                  !table.isContiguous(unit), indexSize,
                  PyDataType_ISUNSIGNED(indices.dtype), tuples.rank,
                  !tuples.isContiguous(indexSize)});
  const auto &function = nb::cast<const Function &>(kernel);

  int64_t shape[2 * NPY_MAXDIMS];
  int64_t *end = std::copy(indices.shape, indices.shape + depthDim, shape);
  end = std::copy(params.shape + sliceBegin, params.shape + params.rank, end);
  auto numBytes = static_cast<double>(params.getItemSize() + depth * indexSize);
  for (const int64_t *extent = shape; extent != end; ++extent)
    numBytes *= static_cast<double>(std::max<int64_t>(*extent, 1));

  TensorHandle owners[] = {
      table.createTensor(getIntegerType(unit), unit),
      tuples.createTensor(*getElementType(indices.dtype), indexSize)};
  const TweezeTensor *arguments[] = {owners[0].get(), owners[1].get()};
  const Gpu *gpu =
      function.placeResults(indices, function.placeResults(params, nullptr));
  TweezeTensor *result = nullptr;
  function.call(2, arguments, 1, &result, gpu, numBytes < kMaxBriefBytes);
  return wrapTensor(TensorHandle(result),
                    reinterpret_cast<PyObject *>(params.dtype), end - shape,
                    shape, gpu);
}

void tweeze::python::bindGather(nb::module_ &module) {
  module.def("gather", gather, nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none(), nb::arg().none(), nb::arg());
}
