"""TensorFlow's gather_nd and substr, compiled for the CPU and NVIDIA GPUs."""

from tweeze import _core
from tweeze._compile import CompiledFunction, CompiledModule, compile
from tweeze._core import DeviceArray
from tweeze._errors import CompileError, InvalidArgumentError
from tweeze._jit import JitFunction, disable_jit, jit
from tweeze._ops.arrays import arange, broadcast_to, clip, floor, stack, where
from tweeze._ops.gather import gather_nd
from tweeze._ops.lookup import Vocabulary, lookup
from tweeze._ops.scatter import scatter_nd
from tweeze._ops.strings import decode_raw, equal, length, to_number
from tweeze._ops.substr import substr
from tweeze._strings import Strings
from tweeze._tensorflow import from_tensorflow

__version__: str = _core.version

__all__ = [
    "CompileError",
    "CompiledFunction",
    "CompiledModule",
    "DeviceArray",
    "InvalidArgumentError",
    "JitFunction",
    "Strings",
    "Vocabulary",
    "arange",
    "broadcast_to",
    "clip",
    "compile",
    "decode_raw",
    "disable_jit",
    "equal",
    "floor",
    "from_tensorflow",
    "gather_nd",
    "jit",
    "length",
    "lookup",
    "scatter_nd",
    "stack",
    "substr",
    "to_number",
    "where",
]

# Pickles and messages then hold no private module's name.
for _name in __all__:
    globals()[_name].__module__ = __name__
