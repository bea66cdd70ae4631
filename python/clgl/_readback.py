"""Asynchronous readback into NumPy arrays."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from ctypes import byref, memmove
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl
from numpy.typing import DTypeLike, NDArray

from ._errors import Error, Status
from ._library import check, lib, wait
from ._lifetime import Handle, Resource
from ._objects import Buffer, Image, Range, whole_items
from ._structs import ReadbackResult, Region

_TYPES = cl.channel_type
_CHANNELS = {_TYPES.UNORM_INT8: "u1", _TYPES.UNORM_INT16: "u2", _TYPES.SNORM_INT8: "i1",
             _TYPES.SNORM_INT16: "i2", _TYPES.UNSIGNED_INT8: "u1", _TYPES.UNSIGNED_INT16: "u2",
             _TYPES.UNSIGNED_INT32: "u4", _TYPES.SIGNED_INT8: "i1", _TYPES.SIGNED_INT16: "i2",
             _TYPES.SIGNED_INT32: "i4", _TYPES.HALF_FLOAT: "f2", _TYPES.FLOAT: "f4"}


class Result(NamedTuple):
    """`data` is a copy, to keep. An image's is indexed by (z,) y, x and the channel."""

    data: NDArray[Any]
    frame: int


class _Request(NamedTuple):
    frame: int
    dtype: np.dtype[Any] | None  # None for an image, whose result says
    shape: tuple[int, ...]


class Readback(Resource):
    """Asks for data now, and delivers it later, in order. `Bridge.create_readback` makes one."""

    def __init__(self, handle: Handle, bridge: Resource) -> None:
        super().__init__(handle, bridge)
        # The library drops a request that fails, so each goes by a number, passed as its frame.
        self._requests: dict[int, _Request] = {}
        self._numbers = count()
        self._taking = threading.Lock()  # a result lasts only until the next is taken

    def request(self, source: Buffer | Range, dtype: DTypeLike = "u1", *, frame: int = 0) -> None:
        """Asks for a buffer, or a range of one, as it is after the work issued so far."""
        part = source.range(0) if isinstance(source, Buffer) else source
        if not isinstance(part, Range):
            raise TypeError(f"request takes a clgl.Buffer or a range of one, not "
                            f"{type(source).__name__}; an image has request_image")
        item = np.dtype(dtype)
        items = whole_items(part.size or max(part.buffer.nbytes - part.offset, 0), item)
        self._ask(_Request(frame, item, (items,)), lib.clgl_readback_request, part.buffer._live(),
                  part.offset, part.size)

    def request_image(self, image: Image, origin: Sequence[int] | None = None,
                      size: Sequence[int] | None = None, *, frame: int = 0) -> None:
        """Asks for `size` texels from `origin` on; by default, from the corner and to the edges.

        Both are in the order of `Image.size`: x, y, z.
        """
        if not isinstance(image, Image):
            raise TypeError(f"request_image takes a clgl.Image, not {type(image).__name__}")
        whole = image.size
        origin = [0] * len(whole) if origin is None else origin
        size = [end - start for start, end in zip(origin, whole)] if size is None else size
        if not len(origin) == len(size) == len(whole) or min(size) < 1:
            raise Error(Status.OUT_OF_RANGE, f"{tuple(size)} texels from {tuple(origin)} are no "
                        f"region of an image of {whole}")
        region = Region(**dict(zip("xyz", origin)), **dict(zip(("width", "height", "depth"), size)))
        self._ask(_Request(frame, None, (*reversed(size), -1)), lib.clgl_readback_request_image,
                  image._live(), byref(region))

    def take(self, timeout: float | None = None) -> Result | None:
        """The oldest result, or None if it does not come within `timeout` seconds. 0 polls."""
        results: list[Result] = []

        def attempt(nanoseconds: int) -> int:
            if not self._taking.acquire(timeout=nanoseconds / 1e9):
                return Status.NOT_READY
            try:
                handle, result = self._live(), ReadbackResult()
                status: int = lib.clgl_readback_take(handle, nanoseconds, byref(result))
                if status == Status.OK:
                    results.append(self._copy(result))
                return status
            finally:
                self._taking.release()

        return results[0] if wait(attempt, timeout) else None

    def _ask(self, request: _Request, function: Callable[..., int], *arguments: Any) -> None:
        number = next(self._numbers)
        self._requests[number] = request
        status = function(self._live(), *arguments, number)
        if status:
            del self._requests[number]
        check(status)

    def _copy(self, result: ReadbackResult) -> Result:
        request = self._requests.pop(result.frame)
        item = np.dtype(_CHANNELS[result.format.type]) if request.dtype is None else request.dtype
        data = np.empty(result.size // item.itemsize, item)
        memmove(data.ctypes.data, result.data, data.nbytes)
        return Result(data.reshape(request.shape + item.shape), request.frame)
