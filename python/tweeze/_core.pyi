from collections.abc import Callable
from typing import Any, TypeVar, final

import numpy as np
from numpy.typing import NDArray

_Callable = TypeVar("_Callable", bound=Callable[..., Any])

version: str

@final
class DeviceArray:
    """Numbers on a GPU. Pass them to any library's from_dlpack."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def ndim(self) -> int: ...
    @property
    def dtype(self) -> np.dtype[Any]: ...
    @property
    def device(self) -> str: ...
    def to_numpy(self) -> NDArray[Any]:
        """Copies the numbers to the host."""

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...

@final
class Function:
    def get_argument_dtypes(self) -> list[np.dtype[Any] | None]: ...
    def __call__(self, *arguments: object) -> tuple[Any, ...]: ...

@final
class ArrowColumn:
    def __init__(self, source: object, /) -> None: ...
    @property
    def holds_strings(self) -> bool: ...
    @property
    def is_text(self) -> bool: ...
    def find_null(self) -> int | None: ...
    def read_strings(
        self, fill: bytes | None, /
    ) -> tuple[NDArray[Any], NDArray[np.uint8]]: ...

def compile(source: bytes, name: str, device: str, /) -> dict[str, Function]: ...
def gather(
    get_kernel: Callable[..., Function],
    params: NDArray[Any] | DeviceArray,
    indices: NDArray[Any] | DeviceArray,
    batch_dims: int,
    mode: str,
    device: str,
    /,
) -> Any: ...
def add_gather_shortcut(function: _Callable, /) -> _Callable: ...
def encode(
    objects: NDArray[np.object_], fill: bytes | None, null: object, /
) -> tuple[NDArray[Any], NDArray[np.uint8], bool]: ...
def decode(
    begins: NDArray[Any], ends: NDArray[Any], data: NDArray[np.uint8], is_text: bool, /
) -> NDArray[np.object_]: ...
def to_arrow(
    offsets: NDArray[Any], data: NDArray[np.uint8], as_text: bool, is_large: bool, /
) -> tuple[object, object] | None: ...
def arrow_format(schema: object, /) -> str: ...
def from_dlpack(capsule: object, /) -> NDArray[Any] | DeviceArray: ...
def to_device(array: NDArray[Any], device: str, /) -> DeviceArray: ...
