"""Times work on the default stream of GPU 0, by the driver's events."""

import ctypes
import statistics
from collections.abc import Callable
from ctypes import byref, c_size_t, c_uint64, c_void_p

BATCHES = 7
CALLS_PER_BATCH = 10


class DriverError(Exception):
    pass


class Timer:
    def __init__(self) -> None:
        self._driver = ctypes.CDLL("libcuda.so.1")
        self._device = ctypes.c_int()
        context = c_void_p()
        self._call("cuInit", 0)
        self._call("cuDeviceGet", byref(self._device), 0)
        self._call("cuDevicePrimaryCtxRetain", byref(context), self._device)
        self._call("cuCtxPushCurrent_v2", context)
        self._start, self._stop = c_void_p(), c_void_p()
        for event in (self._start, self._stop):
            self._call("cuEventCreate", byref(event), 0)

    def _call(self, name: str, *arguments: object) -> None:
        if result := getattr(self._driver, name)(*arguments):
            raise DriverError(f"{name} failed with CUDA error {result}")

    def get_device_name(self) -> str:
        name = ctypes.create_string_buffer(256)
        self._call("cuDeviceGetName", name, len(name), self._device)
        return name.value.decode()

    def measure(self, work: Callable[[], object]) -> float:
        """Returns the milliseconds that a call takes, as the median of batches."""
        times = []
        for _ in range(BATCHES):
            self._call("cuCtxSynchronize")
            self._call("cuEventRecord", self._start, None)
            for _ in range(CALLS_PER_BATCH - 1):
                work()
            # JAX works on a stream of its own, which the events do not see.
            getattr(work(), "block_until_ready", lambda: None)()
            self._call("cuEventRecord", self._stop, None)
            self._call("cuCtxSynchronize")
            elapsed = ctypes.c_float()
            self._call("cuEventElapsedTime", byref(elapsed), self._start, self._stop)
            times.append(elapsed.value / CALLS_PER_BATCH)
        return statistics.median(times)

    def measure_copy(self, size: int) -> float:
        """Times a copy of `size` bytes within the device."""
        target, source = c_uint64(), c_uint64()
        for buffer in (target, source):
            self._call("cuMemAlloc_v2", byref(buffer), c_size_t(size))
        arguments = (target, source, c_size_t(size), None)
        time = self.measure(lambda: self._call("cuMemcpyDtoDAsync_v2", *arguments))
        for buffer in (target, source):
            self._call("cuMemFree_v2", buffer)
        return time
