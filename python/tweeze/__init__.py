"""TensorFlow's gather_nd and substr, compiled for the CPU and NVIDIA GPUs."""

from tweeze import _core
from tweeze._compile import CompiledFunction, CompiledModule, compile
from tweeze._core import DeviceArray
from tweeze._errors import CompileError, InvalidArgumentError
from tweeze._gather import gather_nd
from tweeze._strings import Strings
from tweeze._substr import substr

__version__: str = _core.version

__all__ = [
    "CompileError",
    "CompiledFunction",
    "CompiledModule",
    "DeviceArray",
    "InvalidArgumentError",
    "Strings",
    "compile",
    "gather_nd",
    "substr",
]
