//===- SmallGather.cpp - A gather_nd with little overhead -----------------===//
//
// Planning a small call takes longer than running it, and a loop mostly repeats
// the same few shapes. So the last plans are kept, ready to run at any address
// and, without batch dimensions, for any first extent of the indices.
// The GIL guards them: nothing here runs Python code, which could release it.
//
//===----------------------------------------------------------------------===//

#include "SmallGather.h"

#include "CAPI/BareCall.h"
#include "Function.h"
#include "RecentKernels.h"
#include "Storage.h"

using namespace tweeze::python;

/// A larger call hardly feels the cost of the ordinary way, and would take long
/// to repeat there after a failure.
static constexpr double kMaxTriedBytes = 1 << 22;
static constexpr int kMaxRank = 8;

static bool holdsNumbers(const Array &array) {
  return PyDataType_ISNUMBER(array.dtype) ||
         (PyDataType_ISUSERDEF(array.dtype) && !PyDataType_REFCHK(array.dtype));
}

namespace {
struct Request {
  PyArrayObject *params;
  PyArrayObject *indices;
  int64_t batchDims;
  nb::handle mode;

  /// Returns the first extent of the indices if all that it does to a plan is
  /// to multiply its sizes, and otherwise 1.
  int64_t countRepeats() const {
    return batchDims == 0 && PyArray_NDIM(indices) > 1
               ? std::max<int64_t>(PyArray_DIM(indices, 0), 1)
               : 1;
  }
};

/// All that a plan takes from an array of numbers.
class Form {
public:
  /// If `isRepeated`, the first extent counts only as being more than 1.
  void assign(PyArrayObject *array, bool isRepeated = false) {
    typeNumber = PyArray_TYPE(array);
    byteOrder = PyArray_DESCR(array)->byteorder;
    misalignment = getMisalignment(array);
    rank = PyArray_NDIM(array);
    for (int dim = 0; dim < rank; ++dim)
      dims[dim] = getDim(array, dim, isRepeated);
  }

  bool matches(PyArrayObject *array, bool isRepeated = false) const {
    if (rank != PyArray_NDIM(array))
      return false;
    for (int dim = 0; dim < rank; ++dim)
      if (dims[dim] != getDim(array, dim, isRepeated))
        return false;
    return typeNumber == PyArray_TYPE(array) &&
           byteOrder == PyArray_DESCR(array)->byteorder &&
           misalignment == getMisalignment(array);
  }

private:
  using Dim = std::pair<int64_t, int64_t>;

  static Dim getDim(PyArrayObject *array, int dim, bool isRepeated) {
    return {isRepeated && dim == 0 ? -1 : PyArray_DIM(array, dim),
            PyArray_STRIDE(array, dim)};
  }
  static uintptr_t getMisalignment(PyArrayObject *array) {
    return reinterpret_cast<uintptr_t>(PyArray_DATA(array)) % sizeof(int64_t);
  }

  int rank = 0;
  int typeNumber = 0;
  char byteOrder = 0;
  uintptr_t misalignment = 0;
  Dim dims[kMaxRank];
};

/// A planned call, which serves every request that it matches.
class PreparedGather {
public:
  bool matches(const Request &request) const {
    return request.mode.is(mode) && batchDims == request.batchDims &&
           indices.matches(request.indices, request.countRepeats() > 1) &&
           params.matches(request.params);
  }

  /// Returns the kernel, or null if Python's cache has dropped it.
  nb::object lockKernel() const { return lock(weakKernel); }

  /// Returns the kernel, or null if the request must take the ordinary way.
  nb::object prepare(const Request &request, nb::handle cpu);

  /// The caller must hold the kernel. Returns null if the call is too large, or
  /// fails.
  nb::object run(const Request &request);

private:
  /// Null until a plan is complete.
  nb::object mode;
  int64_t batchDims = 0;
  Form indices;
  Form params;

  nb::object weakKernel;
  int resultRank = 0;
  int64_t resultShape[2 * kMaxRank] = {};
  TweezeBareCall call = {};

  /// The sizes that a request's repeats multiply.
  struct {
    double numBytes;
    int64_t tuplesLength;
    int64_t resultLength;
    int64_t resultSize;
  } each = {};
};

struct RecentGathers {
  std::array<PreparedGather, 8> entries;
  size_t lastUsed = 0;
  size_t oldest = 0;
};
} // namespace

nb::object PreparedGather::prepare(const Request &request, nb::handle cpu) {
  Array table(reinterpret_cast<PyObject *>(request.params));
  Array tuples(reinterpret_cast<PyObject *>(request.indices));
  // Dropping an instance of a subclass of str might run Python code.
  if (!PyUnicode_CheckExact(request.mode.ptr()) ||
      std::max(table.rank, tuples.rank) > kMaxRank || !holdsNumbers(table) ||
      !PyDataType_ISINTEGER(tuples.dtype) || !tuples.isReadable() ||
      GatherPlan::findMismatch(table, tuples, request.batchDims))
    return {};
  GatherPlan plan(table, tuples, static_cast<int>(request.batchDims));
  nb::handle weak = RecentKernels::get().find(cpu, request.mode, plan.kind);
  if (!weak || plan.numBytes > kMaxTriedBytes)
    return {};

  mode.reset();
  nb::object kernel = lock(weak);
  TweezeBareLayout layouts[] = {{plan.table.shape, plan.table.strides},
                                {plan.tuples.shape, plan.tuples.strides}};
  if (!tweezeBareCallPrepare(&call, nb::inst_ptr<Function>(kernel)->handle,
                             layouts))
    return {};
  weakKernel = nb::borrow(weak);
  int64_t resultSize = table.getItemSize();
  resultRank = plan.resultRank;
  for (int dim = 0; dim < resultRank; ++dim)
    resultSize *= resultShape[dim] = plan.resultShape[dim];
  int64_t repeats = request.countRepeats();
  each = {plan.numBytes / static_cast<double>(repeats),
          plan.tuples.shape[0] / repeats, resultShape[0] / repeats,
          resultSize / repeats};
  params.assign(request.params);
  indices.assign(request.indices, repeats > 1);
  batchDims = request.batchDims;
  mode = nb::borrow(request.mode);
  return kernel;
}

/// Takes a copy of the call, since another thread may replace the original.
static bool runWithoutGil(TweezeBareCall call, void *result, size_t size) {
  nb::gil_scoped_release release;
  return tweezeBareCallRun(&call, result, size);
}

nb::object PreparedGather::run(const Request &request) {
  int64_t repeats = request.countRepeats();
  double numBytes = each.numBytes * static_cast<double>(repeats);
  if (numBytes > kMaxTriedBytes)
    return {};
  size_t resultSize = each.resultSize * repeats;
  resultShape[0] = each.resultLength * repeats;
  tweezeBareCallSetLength(&call, 1, each.tuplesLength * repeats);
  tweezeBareCallSetAddress(&call, 0, PyArray_DATA(request.params));
  tweezeBareCallSetAddress(&call, 1, PyArray_DATA(request.indices));
  Storage storage(resultSize);
  nb::object result = viewOnHost(
      reinterpret_cast<PyObject *>(PyArray_DESCR(request.params)), resultRank,
      resultShape, /*strides=*/nullptr, storage.data, std::move(storage.owner),
      /*isWritable=*/true);
  if (GatherPlan::isBrief(numBytes)
          ? tweezeBareCallRun(&call, storage.data, resultSize)
          : runWithoutGil(call, storage.data, resultSize))
    return result;
  return {};
}

static nb::object gather(const Request &request, nb::handle cpu) {
  // Never destroyed, since Python may be gone by then.
  static auto &recent = *new RecentGathers;
  size_t count = recent.entries.size();
  for (size_t i = 0; i < count; ++i) {
    size_t number = (recent.lastUsed + i) % count;
    PreparedGather &entry = recent.entries[number];
    if (!entry.matches(request))
      continue;
    if (nb::object kernel = entry.lockKernel()) {
      recent.lastUsed = number;
      return entry.run(request);
    }
  }
  PreparedGather &entry = recent.entries[recent.oldest];
  nb::object kernel = entry.prepare(request, cpu);
  if (!kernel)
    return {};
  recent.lastUsed = std::exchange(recent.oldest, (recent.oldest + 1) % count);
  return entry.run(request);
}

nb::object tweeze::python::tryGather(nb::handle params, nb::handle indices,
                                     int64_t batchDims, nb::handle mode,
                                     nb::handle cpu) noexcept {
  if (!PyArray_CheckExact(params.ptr()) || !PyArray_CheckExact(indices.ptr()))
    return {};
  try {
    return gather({reinterpret_cast<PyArrayObject *>(params.ptr()),
                   reinterpret_cast<PyArrayObject *>(indices.ptr()), batchDims,
                   mode},
                  cpu);
  } catch (const std::exception &) {
    return {};
  }
}
