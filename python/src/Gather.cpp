//===- Gather.cpp - The eager gather_nd's dispatch ------------------------===//
//
// This is C++ because a tiny call takes less time than Python takes to plan it.
//
//===----------------------------------------------------------------------===//

#include "Function.h"
#include "GatherPlan.h"
#include "RecentKernels.h"

using namespace tweeze::python;

/// Returns `getKernel(device, mode, *kind)`.
static nb::object findKernel(nb::handle getKernel, nb::handle device,
                             nb::handle mode, const GatherKind &kind) {
  if (nb::handle weak = RecentKernels::get().find(device, mode, kind))
    return lock(weak);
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
  function.call(2, arguments, 1, &result, gpu,
                GatherPlan::isBrief(plan.numBytes));
  return wrapTensor(TensorHandle(result),
                    reinterpret_cast<PyObject *>(params.dtype), plan.resultRank,
                    plan.resultShape, gpu);
}

void tweeze::python::bindGather(nb::module_ &module) {
  module.def("gather", gather, nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none(), nb::arg().none(), nb::arg());
}
