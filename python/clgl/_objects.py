"""Buffers and images that GL and CL take turns to use."""

from __future__ import annotations

import math
import weakref
from collections.abc import Callable, Sequence
from ctypes import byref, c_size_t, c_uint32
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyopencl as cl
import pyopencl.array
from numpy.typing import DTypeLike

from . import _structs
from ._array import SharedArray
from ._errors import Error, Status
from ._gl_names import (GL_TEXTURE_1D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_2D_MULTISAMPLE_ARRAY,
                        GL_TEXTURE_3D, GL_TEXTURE_BUFFER, GLObject, name_of)
from ._library import check, decoded, lib
from ._lifetime import Handle, Resource
from ._names import CONVERSIONS, KINDS, ROUTES, SYNCS, Conversion, Flag, Route, Sync, value_of
from ._structs import ObjectDesc, fitted

if TYPE_CHECKING:
    from ._bridge import Bridge


@dataclass
class Origin:
    """Hangs on each `mem` that is given out, and so lives as long as the application holds one."""

    object: weakref.ref[Any]
    generation: int
    # On `mapped`, the CL buffer's memory is GL's, and a kernel on it would crash once that is gone.
    pinned: Handle | None


class Object(Resource):
    """What buffers and images have in common. A new object belongs to GL."""

    def __init__(self, bridge: Bridge, handle: Handle, desc: ObjectDesc, parent: Resource) -> None:
        super().__init__(handle, parent)
        self._bridge = bridge
        self._desc = desc
        self._mem: Any = None
        self._gl_name = 0
        self._origin: Callable[[], Origin | None] = lambda: None
        self._generation = 0  # counts the changes of storage

    @property
    def gl_name(self) -> int:
        """The GL name, for use while GL has the object. A resize changes it."""
        self._gl_name = self._gl_name or int(lib.clgl_gl_name(self._live()))
        return self._gl_name

    @property
    def nbytes(self) -> int:
        """The size in bytes; for an image, that of its texels in the CL format."""
        return int(lib.clgl_size(self._live()))

    @property
    def route(self) -> Route:
        """How the bytes get across; "auto" for a GL-only object."""
        return ROUTES[int(lib.clgl_object_route(self._live()))]

    @property
    def syncs(self) -> tuple[Sync, Sync]:
        """How an acquire waits, and how a release does."""
        to_cl, to_gl = (int(lib.clgl_object_sync(self._live(), way)) for way in (0, 1))
        return SYNCS[to_cl], SYNCS[to_gl]

    def reason(self, route: Route) -> str | None:
        """Why the object is not on `route`. For "auto", why the host converts its texels."""
        text = lib.clgl_object_reason(self._live(), value_of("route", route, ROUTES))
        return decoded(text) if text else None

    def refresh(self) -> None:
        """Shares a wrapped object again after GL gave it new storage.

        Drop any `mem` that you have kept first. While that lives, a driver that is forced to
        `native` may go on sharing the old storage.
        """
        self._change(lib.clgl_refresh)

    def rewrap(self, source: GLObject) -> None:
        """Points a wrapped object at another GL object of its kind and target."""
        self._change(lib.clgl_rewrap, name_of(source, KINDS[self._desc.kind]))
        self._live().keep = source

    def close(self) -> None:
        """Frees the object. A ring's slot and a chain's level go only with their owner."""
        if self._handle and self._handle.destroy:
            super().close()

    def _make_mem(self) -> Any:
        address = lib.clgl_mem(self._live())
        if not address:
            raise Error(Status.NO_DEVICE, f"GL {KINDS[self._desc.kind]} {self.gl_name} has no CL "
                        "side; it is GL_ONLY, or its last refresh failed")
        origin = self._origin() or Origin(weakref.ref(self), self._generation,
                                          self._handle if self.route == "mapped" else None)
        mem = cl.MemoryObject.from_int_ptr(address)
        mem._clgl_origin = origin
        self._mem, self._origin = mem, weakref.ref(origin)
        return mem

    def _change(self, function: Callable[..., int], *arguments: int) -> None:
        self._drop_mem()  # the library must be the last to release it
        check(function(self._live(), *arguments))
        self._storage_changed()

    def _drop_mem(self) -> None:
        self._mem = None

    def _storage_changed(self) -> None:
        self._mem, self._gl_name, self._origin = None, 0, lambda: None
        self._generation += 1

    def _close(self, why: str) -> None:
        self._mem, self._gl_name = None, 0
        super()._close(why)


class Buffer(Object):
    """A GL buffer that CL can use. `Bridge.create_buffer` and `wrap_buffer` make one."""

    @property
    def mem(self) -> cl.Buffer:
        """The CL buffer, for use while CL has it. Read it at each use: it follows a resize."""
        return self._make_mem() if self._mem is None else self._mem

    def array(self, dtype: DTypeLike, shape: int | Sequence[int] | None = None, *,
              offset: int = 0) -> pyopencl.array.Array:
        """The bytes from `offset` on as a PyOpenCL array, for use while CL has the buffer.

        It is no copy. Without a shape it has one dimension, and reaches to the end.
        """
        item = np.dtype(dtype)
        room = self.nbytes - fitted("offset", offset, c_size_t)
        if shape is None:
            shape = (whole_items(max(room, 0), item),)
        sizes = tuple(fitted("a size of the shape", size, c_size_t)
                      for size in (shape if isinstance(shape, Sequence) else [shape]))
        if math.prod(sizes) * item.itemsize > room:
            raise Error(Status.OUT_OF_RANGE, f"an array of {sizes} {item} from byte {offset} "
                        f"reaches past the {self.nbytes} bytes of GL buffer {self.gl_name}")
        return SharedArray(self._bridge.queue, sizes + item.shape, item.base, data=self.mem,
                           offset=offset)

    def range(self, offset: int, size: int | None = None) -> Range:
        """Some of the bytes, for `acquire` or a readback. Without a size, to the end."""
        if size == 0:
            raise Error(Status.ZERO_SIZE, "the range is empty; leave the size out to reach the end")
        return Range(self, fitted("offset", offset, c_size_t), fitted("size", size or 0, c_size_t))

    def resize(self, size: int) -> None:
        """Resizes a created buffer that GL has. It keeps its contents, and new bytes are zero."""
        size = fitted("size", size, c_size_t)
        self._drop_mem()
        origin = self._origin()
        if origin and origin.pinned and self._live().destroy:
            self._move(size)
        else:
            self._change(lib.clgl_resize_buffer, size)

    def _move(self, size: int) -> None:
        """A resize that leaves the old storage to the `mem` that the application still holds."""
        bridge = self._bridge
        with bridge.create_buffer(size, route=ROUTES[self._desc.route],
                                  flags=Flag(self._desc.flags)) as new:
            with bridge.acquire(new, read=[self]):
                cl.enqueue_copy(bridge.queue, new.mem, self.mem, byte_count=min(size, self.nbytes))
            self._handle = new._handle
        self._storage_changed()


@dataclass(frozen=True)
class Range:
    """Bytes of a buffer, from `Buffer.range`. A size of 0 reaches to the end."""

    buffer: Buffer
    offset: int
    size: int


class ImageInfo(NamedTuple):
    """clgl_texture_info, which texture.h explains."""

    target: int
    level: int
    format: int
    width: int
    height: int
    depth: int
    cl_format: cl.ImageFormat | None  # None for a GL-only image
    conversion: Conversion
    samples: int


class Image(Object):
    """A texture or a renderbuffer that CL can use."""

    _levels: tuple[Image, ...] = ()

    @property
    def mem(self) -> cl.Image:
        """The CL image, for use while CL has it. Read it at each use: it follows a resize."""
        return self._make_mem() if self._mem is None else self._mem

    @property
    def info(self) -> ImageInfo:
        info = _structs.TextureInfo()
        check(lib.clgl_get_texture_info(self._live(), byref(info)))
        layout = info.cl_format
        return ImageInfo(info.target, info.level, info.format, info.width, info.height, info.depth,
                         cl.ImageFormat(layout.order, layout.type) if layout.order else None,
                         CONVERSIONS[info.conversion], info.samples)

    @property
    def size(self) -> tuple[int, ...]:
        """The width, then the height and the depth if it has them: a kernel's global size."""
        info = self.info
        if info.target in (GL_TEXTURE_1D, GL_TEXTURE_BUFFER):
            return (info.width,)
        if info.target in (GL_TEXTURE_3D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_2D_MULTISAMPLE_ARRAY):
            return (info.width, info.height, info.depth)
        return (info.width, info.height)

    @property
    def levels(self) -> tuple[Image, ...]:
        """The levels of a chain, until its storage changes. Any other image is its own only one."""
        if lib.clgl_level(self._live(), 0) == self._live()._as_parameter_:
            return (self,)
        self._levels = self._levels or tuple(
            Image(self._bridge, Handle(lib.clgl_level(self._live(), index), self._live()),
                  self._desc, self)
            for index in range(lib.clgl_level_count(self._live())))
        return self._levels

    def resize(self, size: Sequence[int]) -> None:
        """Resizes a created texture that GL has. Texels that both sizes have are kept."""
        self._change(lib.clgl_resize_texture, *extent(size).values())

    def _drop_mem(self) -> None:
        for image in (self, *self._levels):
            image._mem = None

    def _storage_changed(self) -> None:
        for level in self._levels:
            level._live()._as_parameter_ = 0
        self._close_children("its chain has new storage; read `levels` again")
        self._levels = ()
        super()._storage_changed()


def extent(size: Sequence[int]) -> dict[str, int]:
    if len(size) not in (2, 3) or 0 in size[2:]:
        raise Error(Status.INVALID_ARGUMENT, f"the size is {size!r}; give (width, height), or "
                    "(width, height, depth) with a depth from 1")
    return {name: fitted(name, value, c_uint32)
            for name, value in zip(("width", "height", "depth"), (*size, 0))}


def whole_items(nbytes: int, item: np.dtype[Any]) -> int:
    if item.hasobject or not item.itemsize or nbytes % item.itemsize:
        raise Error(Status.INVALID_ARGUMENT, f"{nbytes} bytes do not make whole items of {item}")
    return nbytes // item.itemsize
