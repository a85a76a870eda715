//===- DLPack.cpp - Numbers to and from other libraries -------------------===//

#include "Array.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

using namespace tweeze::python;
using Imported = nb::ndarray<nb::ro>;

/// DLPack's kDLExtDev. No consumer takes the simulator's addresses for CUDA's.
static constexpr int kSimulatorType = 12;

static int getDeviceType(const Gpu &gpu) {
  return gpu.device == "cuda" ? nb::device::cuda::value : kSimulatorType;
}

static nb::object callDTypes(const char *name) {
  return nb::module_::import_("tweeze._dtypes").attr(name);
}

/// Returns nothing for memory that the host can read.
static std::optional<Gpu> getGpu(const Imported &tensor) {
  switch (tensor.device_type()) {
  case nb::device::cpu::value:
  case nb::device::cuda_host::value:
    return std::nullopt;
  case nb::device::cuda::value:
  case nb::device::cuda_managed::value:
    return Gpu{"cuda", tensor.device_id()};
  case kSimulatorType:
    return Gpu{"cuda-sim", tensor.device_id()};
  default:
    raiseValueError("cannot read an array on DLPack's device type " +
                    std::to_string(tensor.device_type()));
  }
}

/// Views the tensor in a DLPack capsule as a NumPy array or a DeviceArray.
static nb::object importCapsule(nb::handle capsule) {
  auto *tensor = new Imported(nb::cast<Imported>(capsule, /*convert=*/false));
  nb::capsule owner(tensor, [](void *pointer) noexcept {
    delete static_cast<Imported *>(pointer);
  });
  nb::dlpack::dtype type = tensor->dtype();
  nb::object dtype =
      callDTypes("from_dlpack")(type.code, type.bits, type.lanes);
  if (tensor->ndim() > NPY_MAXDIMS)
    raiseValueError("an array can have at most 64 dimensions");
  std::vector<int64_t> shape;
  std::vector<int64_t> strides;
  for (size_t dim = 0; dim < tensor->ndim(); ++dim) {
    shape.push_back(tensor->shape(dim));
    strides.push_back(tensor->stride(dim) * (type.bits / 8));
  }
  std::optional<Gpu> gpu = getGpu(*tensor);
  if (!gpu)
    return viewOnHost(dtype, shape.size(), shape.data(), strides.data(),
                      tensor->data(), owner, /*isWritable=*/false);
  return nb::cast(DeviceArray{*gpu, dtype, std::move(shape), std::move(strides),
                              static_cast<const char *>(tensor->data()),
                              owner});
}

namespace {
/// Keeps a DeviceArray alive for a consumer, and for the work that the consumer
/// has left on its stream.
struct Loan {
  nb::object array;
  Gpu gpu;
  std::optional<TweezeStream> consumer;

  static void end(void *pointer) noexcept {
    std::unique_ptr<Loan> loan(static_cast<Loan *>(pointer));
    if (loan->consumer)
      tweezeErrorDestroy(tweezeStreamOrderAfter(
          loan->gpu.device.c_str(), loan->gpu.getStream(), *loan->consumer));
  }
};
} // namespace

static nb::object exportCapsule(nb::handle self, std::optional<intptr_t> stream,
                                nb::handle maxVersion, nb::handle dlDevice,
                                nb::handle copy) {
  const auto &array = nb::cast<const DeviceArray &>(self);
  if (stream && (*stream == 0 || *stream < -1))
    raiseValueError("DLPack does not allow stream " + std::to_string(*stream));
  auto *loan = new Loan{nb::borrow(self), array.gpu, std::nullopt};
  nb::capsule owner(loan, Loan::end);
  // -1 declines ordering; 1 and 2 are the default streams, which CUDA orders.
  // A result is complete by now, so only its release needs ordering.
  if (stream > 2)
    loan->consumer = {array.gpu.ordinal, reinterpret_cast<void *>(*stream)};

  int64_t itemSize = Array(self).getItemSize();
  std::vector<size_t> shape(array.shape.begin(), array.shape.end());
  std::vector<int64_t> strides = array.strides;
  for (int64_t &stride : strides)
    stride /= itemSize;
  nb::dlpack::dtype type{
      nb::cast<uint8_t>(callDTypes("dlpack_code")(array.dtype)),
      static_cast<uint8_t>(itemSize * 8), /*lanes=*/1};
  nb::ndarray<nb::array_api> view(const_cast<char *>(array.data), shape.size(),
                                  shape.data(), owner, strides.data(), type,
                                  getDeviceType(array.gpu), array.gpu.ordinal);
  return nb::cast(view).attr("__dlpack__")(nb::arg("max_version") = maxVersion,
                                           nb::arg("dl_device") = dlDevice,
                                           nb::arg("copy") = copy);
}

void tweeze::python::bindDLPack(nb::module_ &module) {
  auto getShape = [](const DeviceArray &array) {
    return makeTuple(array.shape.data(), array.shape.size());
  };
  nb::class_<DeviceArray>(
      module, "DeviceArray",
      "Numbers on a GPU. Pass them to any library's from_dlpack.")
      .def_prop_ro("shape", getShape)
      .def_prop_ro("ndim",
                   [](const DeviceArray &array) { return array.shape.size(); })
      .def_ro("dtype", &DeviceArray::dtype)
      .def_prop_ro("device",
                   [](const DeviceArray &array) { return array.gpu.device; })
      .def(
          "to_numpy",
          [](nb::handle self) {
            return transfer(self, nb::cast<const DeviceArray &>(self).gpu);
          },
          "Copies the numbers to the host.")
      .def("__dlpack__", exportCapsule, nb::kw_only(),
           nb::arg("stream") = nb::none(), nb::arg("max_version") = nb::none(),
           nb::arg("dl_device") = nb::none(), nb::arg("copy") = nb::none())
      .def("__dlpack_device__",
           [](const DeviceArray &array) {
             return nb::make_tuple(getDeviceType(array.gpu), array.gpu.ordinal);
           })
      .def("__repr__", [getShape](const DeviceArray &array) {
        return nb::str("DeviceArray(shape={}, dtype={}, device='{}')")
            .format(getShape(array), array.dtype, array.gpu.str());
      });

  module.def("from_dlpack", importCapsule);
  module.def("to_device", [](nb::handle array, const std::string &device) {
    return transfer(array, {device});
  });
}
