//===- Gather.cpp - The eager gather_nd's dispatch ------------------------===//
//
// This is C++ because a tiny call takes less time than Python takes to plan it.
//
//===----------------------------------------------------------------------===//

#include "Gather.h"

#include "CAPI/BareCall.h"
#include "Function.h"
#include "GatherPlan.h"

#include <algorithm>
#include <array>

using namespace tweeze::python;

/// A larger call hardly feels the cost of the ordinary way, and would take long
/// to repeat there after a failure.
static constexpr double kMaxTriedBytes = 1 << 22;

namespace {
/// The last few kernels that were asked for, for as long as Python's own cache
/// keeps them. Asking that takes longer than a tiny call. The GIL guards it.
class RecentKernels {
public:
  static RecentKernels &get() {
    // Never destroyed, since Python may be gone by then.
    static auto *instance = new RecentKernels;
    return *instance;
  }

  /// Returns null if there is none.
  nb::object find(nb::handle device, nb::handle mode,
                  const GatherKind &kind) const noexcept {
    for (const Entry &entry : entries) {
      if (!device.is(entry.device) || !mode.is(entry.mode) ||
          kind != entry.kind)
        continue;
      nb::object kernel = nb::steal(PyObject_CallNoArgs(entry.weak.ptr()));
      if (!kernel.is_none())
        return kernel;
    }
    return {};
  }

  void add(nb::handle device, nb::handle mode, const GatherKind &kind,
           nb::handle kernel) {
    Entry entry{nb::borrow(device), nb::borrow(mode), kind,
                nb::weakref(kernel)};
    std::swap(entry, entries.back());
    std::rotate(entries.begin(), entries.end() - 1, entries.end());
  }

private:
  struct Entry {
    nb::object device;
    nb::object mode;
    GatherKind kind;
    nb::object weak;
  };

  /// The newest first.
  std::array<Entry, 16> entries;
};
} // namespace

/// Returns `getKernel(device, mode, *kind)`.
static nb::object findKernel(nb::handle getKernel, nb::handle device,
                             nb::handle mode, const GatherKind &kind) {
  if (nb::object kernel = RecentKernels::get().find(device, mode, kind))
    return kernel;
  nb::object kernel = std::apply(
      [&](auto... parts) { return getKernel(device, mode, parts...); }, kind);
  RecentKernels::get().add(device, mode, kind, kernel);
  return kernel;
}

static std::string formatShape(const Array &array) {
  std::string text;
  for (int dim = 0; dim < array.rank; ++dim)
    text += (dim ? ", " : "") + std::to_string(array.shape[dim]);
  return "[" + text + "]";
}

static TweezeElementType getIntegerType(int64_t size) {
  return size == 8   ? TweezeElementTypeI64
         : size == 4 ? TweezeElementTypeI32
         : size == 2 ? TweezeElementTypeI16
                     : TweezeElementTypeI8;
}

static TensorHandle createTensor(const Layout &layout, TweezeElementType type) {
  TweezeTensor *tensor = nullptr;
  check(tweezeTensorCreateView(type, layout.rank, layout.shape, layout.strides,
                               layout.array.data, layout.array.getSpace(),
                               &tensor));
  return TensorHandle(tensor);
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
  int64_t batchDims = PyNumber_AsSsize_t(batchDimsObject.ptr(), nullptr);
  if (batchDims == -1 && PyErr_Occurred())
    throw nb::python_error();
  if (const char *reason = GatherPlan::findMismatch(params, indices, batchDims))
    raiseValueError(std::string("gather_nd: ") + reason +
                    ", but params has shape " + formatShape(params) +
                    ", indices has shape " + formatShape(indices) +
                    " and batch_dims is " + std::to_string(batchDims));

  GatherPlan plan(params, indices, static_cast<int>(batchDims));
  nb::object kernel = findKernel(getKernel, device, mode, plan.kind);
  const auto &function = nb::cast<const Function &>(kernel);
  TensorHandle owners[] = {
      createTensor(plan.table, getIntegerType(plan.table.unit)),
      createTensor(plan.tuples, *getElementType(indices.dtype))};
  const TweezeTensor *arguments[] = {owners[0].get(), owners[1].get()};
  const Gpu *gpu =
      function.placeResults(indices, function.placeResults(params, nullptr));
  TweezeTensor *result = nullptr;
  function.call(2, arguments, 1, &result, gpu, plan.isBrief());
  return wrapTensor(TensorHandle(result),
                    reinterpret_cast<PyObject *>(params.dtype), plan.resultRank,
                    plan.resultShape, gpu);
}

/// Returns an object that frees `buffer`, or else frees it now and throws.
static nb::object adoptBuffer(void *buffer, size_t size) {
  PyObject *owner = PyCapsule_New(buffer, nullptr, [](PyObject *capsule) {
    tweezeBareBufferDestroy(
        PyCapsule_GetPointer(capsule, nullptr),
        reinterpret_cast<size_t>(PyCapsule_GetContext(capsule)));
  });
  if (owner)
    PyCapsule_SetContext(owner, reinterpret_cast<void *>(size));
  else
    tweezeBareBufferDestroy(buffer, size);
  return take(owner);
}

static bool holdsNumbers(const Array &array) {
  return PyDataType_ISNUMBER(array.dtype) ||
         (PyDataType_ISUSERDEF(array.dtype) && !PyDataType_REFCHK(array.dtype));
}

nb::object tweeze::python::tryGather(nb::handle paramsObject,
                                     nb::handle indicesObject,
                                     int64_t batchDims, nb::handle mode,
                                     nb::handle device) noexcept {
  if (!PyArray_CheckExact(paramsObject.ptr()) ||
      !PyArray_CheckExact(indicesObject.ptr()))
    return {};
  try {
    Array params(paramsObject);
    Array indices(indicesObject);
    if (!holdsNumbers(params) || !PyDataType_ISINTEGER(indices.dtype) ||
        !indices.isReadable() ||
        GatherPlan::findMismatch(params, indices, batchDims))
      return {};
    GatherPlan plan(params, indices, static_cast<int>(batchDims));
    nb::object kernel = RecentKernels::get().find(device, mode, plan.kind);
    if (!kernel || plan.numBytes > kMaxTriedBytes)
      return {};

    TweezeBareTensor arguments[] = {
        {params.data, plan.table.shape, plan.table.strides},
        {indices.data, plan.tuples.shape, plan.tuples.strides}};
    const TweezeFunction *function = nb::inst_ptr<Function>(kernel)->handle;
    size_t size = 0;
    void *buffer = nullptr;
    {
      std::optional<nb::gil_scoped_release> release;
      if (!plan.isBrief())
        release.emplace();
      buffer = tweezeFunctionCallBare(function, arguments, &size);
    }
    if (!buffer)
      return {};
    return viewOnHost(reinterpret_cast<PyObject *>(params.dtype),
                      plan.resultRank, plan.resultShape, /*strides=*/nullptr,
                      buffer, adoptBuffer(buffer, size), /*isWritable=*/true);
  } catch (const std::exception &) {
    return {};
  }
}

void tweeze::python::bindGather(nb::module_ &module) {
  module.def("gather", gather, nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none(), nb::arg().none(), nb::arg());
}
