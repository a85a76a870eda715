"""TensorFlow's gather_nd and substr, compiled for the CPU and NVIDIA GPUs."""

from tweeze import _core
from tweeze._array_functions import arange, broadcast_to, clip, floor, stack, where
from tweeze._compile import CompiledFunction, CompiledModule, compile
from tweeze._core import DeviceArray
from tweeze._errors import CompileError, InvalidArgumentError
from tweeze._gather import gather_nd
from tweeze._jit import JitFunction, jit
from tweeze._scatter import scatter_nd
from tweeze._string_functions import decode_raw, equal, length, lookup, to_number
from tweeze._strings import Strings
from tweeze._substr import substr
from tweeze._tensorflow import from_tensorflow
from tweeze._vocabulary import Vocabulary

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
