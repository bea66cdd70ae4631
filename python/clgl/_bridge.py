"""The bridge: the current GL context paired with a CL device."""

from __future__ import annotations

import atexit
import contextlib
import os
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint32, c_void_p
from itertools import count, takewhile
from typing import Any, SupportsIndex, TypeVar

import numpy as np
import pyopencl as cl
from numpy.typing import DTypeLike, NDArray

from . import _display, _structs
from ._errors import Error, Status
from ._gl_names import GL_TEXTURE_2D_ARRAY, GLObject, name_of, target_of
from ._handoff import Handoff, Usable, Usables, address_of, hand_over, pack
from ._library import check, decoded, encoded, lib
from ._lifetime import Handle, Resource
from ._measures import Stats, Times, stats_of, times_of
from ._names import (ACCESSES, KINDS, REDUCE_OPS, RING_MODES, ROUTES, SCALARS, SYNCS, Access, Flag,
                     ReduceOp, RingMode, Route, Sync, format_value, value_of)
from ._objects import Buffer, Image, Object, extent
from ._readback import Readback
from ._ring import Ring
from ._structs import ObjectDesc, Params, ReduceDesc, RingDesc, fitted

_Kind = TypeVar("_Kind", bound=Object)


class Bridge(Resource):
    """Pairs the current GL context with a CL device, by the fastest method that works.

    `device` is part of a device's name, "inline" for clgl's own, or one of PyOpenCL's. A `queue` or
    a `context` of the application's is adopted. `route` and `sync` force a method.

    Close the bridge before the GL context goes. That closes all that was made from it.
    """

    def __init__(self, *, device: str | cl.Device | None = None, context: cl.Context | None = None,
                 queue: cl.CommandQueue | None = None, route: Route = "auto", sync: Sync = "auto",
                 flags: Flag = Flag.NONE) -> None:
        params = _params(device, route, sync, flags)
        params.context = address_of("context", context, cl.Context)
        params.queue = address_of("queue", queue, cl.CommandQueue)
        made = c_void_p()
        check(lib.clgl_create(byref(params), byref(made)))
        super().__init__(Handle(made.value, None, lib.clgl_destroy), None)
        if queue is None and (address := lib.clgl_queue(made)):
            queue = cl.CommandQueue.from_int_ptr(address)
        self._queue = queue if lib.clgl_queue(made) else None
        self._context = context
        _open_bridges.add(self)
        _display.watch(self)

    @property
    def queue(self) -> cl.CommandQueue:
        """The queue that hand-offs are ordered with."""
        if self._queue is None:
            self._live()
            raise Error(Status.NO_DEVICE, "the bridge has no CL device; create it without GL_ONLY")
        return self._queue

    @property
    def context(self) -> cl.Context:
        queue = self.queue
        self._context = self._context or queue.context
        return self._context

    @property
    def device(self) -> cl.Device:
        return self.queue.device

    @property
    def route(self) -> Route:
        """The route that a created buffer takes by default."""
        return ROUTES[int(lib.clgl_default_route(self._live()))]

    @property
    def syncs(self) -> tuple[Sync, Sync]:
        """How an acquire waits on that route, and how a release does."""
        to_cl, to_gl = (int(lib.clgl_default_sync(self._live(), way)) for way in (0, 1))
        return SYNCS[to_cl], SYNCS[to_gl]

    @property
    def quirks(self) -> dict[str, str]:
        """The drivers' faults that the bridge works round, and what is known of each."""
        return {decoded(name): decoded(reason)
                for name in takewhile(bool, map(lib.clgl_quirk_name, count()))
                if (reason := lib.clgl_quirk_reason(self._live(), name))}

    def why_unavailable(self, route: Route, sync: Sync = "auto") -> str | None:
        """Tries a method with real data. Gives None if it works, or else the reason."""
        reason = c_char_p()
        status = lib.clgl_check_method(self._live(), value_of("route", route, ROUTES),
                                       value_of("sync", sync, SYNCS), byref(reason))
        if reason.value is None:
            check(status)
            return None
        return decoded(reason.value)

    def build(self, source: str, options: str = "") -> cl.Program:
        """Builds OpenCL C. If that fails, the error's message has the compiler's log."""
        made = c_void_p()
        check(lib.clgl_build_program(self._live(), encoded("source", source),
                                     encoded("options", options), byref(made)))
        return cl.Program.from_int_ptr(made.value, retain=False)

    def create_buffer(self, contents: int | bytes | bytearray | memoryview | NDArray[Any], *,
                      route: Route = "auto", flags: Flag = Flag.NONE) -> Buffer:
        """Creates a buffer that holds a copy of `contents`, or so many zero bytes."""
        if isinstance(contents, (int, np.integer)):
            return self._object(Buffer, _describe("buffer", route, flags, size=contents))
        if isinstance(contents, np.ndarray) and contents.dtype.hasobject:
            raise TypeError("the array holds Python objects; convert it with astype")
        view = memoryview(contents)  # type: ignore[arg-type]
        data = np.frombuffer(view if view.c_contiguous else view.tobytes(), np.uint8)
        return self._object(Buffer, _describe("buffer", route, flags, size=data.nbytes,
                                              data=data.ctypes.data))

    def wrap_buffer(self, buffer: GLObject, *, route: Route = "auto",
                    flags: Flag = Flag.NONE) -> Buffer:
        """Shares a GL buffer, given by its name or as a moderngl object."""
        desc = _describe("buffer", route, flags, gl_name=name_of(buffer, "buffer"))
        return self._object(Buffer, desc, buffer)

    def create_texture(self, format: int | str, size: Sequence[int], *, levels: int = 0,
                       array: bool = False, route: Route = "auto",
                       flags: Flag = Flag.NONE) -> Image:
        """Creates a texture of zeros, in a format such as GL_RGBA8 or "GL_RGBA8".

        `size` is (width, height), or (width, height, depth). With `array`, the depth counts layers.
        `levels`, a number or ALL_LEVELS, makes it a chain.
        """
        return self._object(Image, _describe(
            "texture", route, flags, format=format_value(format), levels=levels,
            target=GL_TEXTURE_2D_ARRAY if array else 0, **extent(size)))

    def wrap_texture(self, texture: GLObject, target: int | None = None, *, level: int = 0,
                     levels: int = 0, route: Route = "auto", flags: Flag = Flag.NONE) -> Image:
        """Shares one level of a texture, or with `levels` a chain of them.

        The target is GL_TEXTURE_2D by default, or that of a moderngl object.
        """
        desc = _describe("texture", route, flags, gl_name=name_of(texture, "texture"), level=level,
                         levels=levels, target=target_of(texture) if target is None else target)
        return self._object(Image, desc, texture)

    def wrap_renderbuffer(self, renderbuffer: GLObject, *, route: Route = "auto",
                          flags: Flag = Flag.NONE) -> Image:
        """Shares a renderbuffer as a 2D image."""
        desc = _describe("renderbuffer", route, flags,
                         gl_name=name_of(renderbuffer, "renderbuffer"))
        return self._object(Image, desc, renderbuffer)

    def acquire(self, *read_write: Usable, read: Usables = (), overwrite: Usables = (),
                queue: cl.CommandQueue | None = None, wait_for: Sequence[cl.Event] | None = None,
                event: bool = False) -> Handoff:
        """Hands objects to CL, in one switch. A `with` block on the result hands them back.

        CL promises not to write those in `read`, and to write all of those in `overwrite`.
        Commands on the bridge's queue, or on `queue`, then see all GL work issued so far.
        """
        handles, uses = pack(read_write, read, overwrite)
        bridge = self._live()
        done = hand_over(True, bridge, uses, queue, wait_for, event)
        return Handoff(bridge, handles, uses, queue, done)

    def release(self, *objects: Usable, queue: cl.CommandQueue | None = None,
                wait_for: Sequence[cl.Event] | None = None, event: bool = False) -> cl.Event | None:
        """Hands objects back to GL, where a `with` block does not fit."""
        handles, uses = pack(objects)
        return hand_over(False, self._live(), uses, queue, wait_for, event)

    def create_buffer_ring(self, size: int, *, depth: int = 3, mode: RingMode = "in_order",
                           access: Access = "read_write", route: Route = "auto",
                           flags: Flag = Flag.NONE) -> Ring[Buffer]:
        """Creates a ring of `depth` buffers. `access` is what a fill does with its slot."""
        return self._ring(Buffer, _describe("buffer", route, flags, size=size), depth, mode, access)

    def create_texture_ring(self, format: int | str, size: Sequence[int], *, depth: int = 3,
                            mode: RingMode = "in_order", access: Access = "read_write",
                            route: Route = "auto", flags: Flag = Flag.NONE) -> Ring[Image]:
        """Creates a ring of `depth` textures."""
        desc = _describe("texture", route, flags, format=format_value(format), **extent(size))
        return self._ring(Image, desc, depth, mode, access)

    def create_readback(self, max_size: int, depth: int = 8) -> Readback:
        """Creates a queue for `depth` requests, each of up to `max_size` bytes."""
        return Readback(self._make(lib.clgl_create_readback, lib.clgl_destroy_readback,
                                   fitted("max_size", max_size, c_size_t),
                                   fitted("depth", depth, c_uint32)), self)

    def reduce(self, op: ReduceOp, input: Buffer | Image, output: Buffer, dtype: DTypeLike = "f4",
               *, offset: int = 0, count: int | None = None, stride: int = 0, channel: int = 0,
               output_offset: int = 0) -> None:
        """Leaves the minimum, maximum or sum in `output`, on the side that has both objects.

        A buffer's values start at byte `offset` and lie `stride` bytes apart. Without a `count`,
        they reach to its end. An image's values are one `channel` of all its texels.
        """
        if not isinstance(input, Object) or not isinstance(output, Object):
            raise TypeError("reduce takes clgl's buffers and images; wrap a GL object first")
        handles = input._live(), output._live()
        desc = ReduceDesc(op=value_of("op", op, REDUCE_OPS),
                          type=value_of("dtype", str(np.dtype(dtype)), SCALARS),
                          input=handles[0]._as_parameter_, output=handles[1]._as_parameter_,
                          offset=offset, count=count or 0, stride=stride, channel=channel,
                          output_offset=output_offset)
        if count is None and isinstance(input, Buffer):
            desc.count = len(range(desc.offset, input.nbytes - 3, desc.stride or 4))
        check(lib.clgl_reduce(self._live(), byref(desc)))

    def stats(self) -> Stats:
        """The totals since the bridge was created, or since `reset_stats`."""
        stats = _structs.Stats()
        check(lib.clgl_get_stats(self._live(), byref(stats)))
        return stats_of(stats)

    def reset_stats(self) -> None:
        lib.clgl_reset_stats(self._live())

    @contextlib.contextmanager
    def timing(self) -> Iterator[None]:
        """Times the `with` block as one frame. To time kernels, a bridge needs Flag.PROFILING."""
        check(lib.clgl_begin_timing(self._live()))
        try:
            yield
        finally:
            if not self.closed:
                check(lib.clgl_end_timing(self._live()))

    def take_times(self) -> Times | None:
        """The means over the frames that have finished since it last gave any. It never waits."""
        times = _structs.Times()
        status = lib.clgl_take_times(self._live(), byref(times))
        if status == Status.NOT_READY:
            return None
        check(status)
        return times_of(times)

    def _make(self, create: Callable[..., int], destroy: Callable[[int], None], *arguments: Any,
              keep: object = None) -> Handle:
        made = c_void_p()
        check(create(self._live(), *arguments, byref(made)))
        return Handle(made.value, self._live(), destroy, keep)

    def _object(self, kind: type[_Kind], desc: ObjectDesc, keep: object = None) -> _Kind:
        handle = self._make(lib.clgl_create_object, lib.clgl_destroy_object, byref(desc), keep=keep)
        return kind(self, handle, desc, self)

    def _ring(self, kind: type[_Kind], slots: ObjectDesc, depth: int, mode: RingMode,
              access: Access) -> Ring[_Kind]:
        desc = RingDesc(object=slots, depth=depth, mode=value_of("mode", mode, RING_MODES),
                        access=value_of("access", access, ACCESSES))
        handle = self._make(lib.clgl_create_ring, lib.clgl_destroy_ring, byref(desc))
        return Ring(self, handle, kind, slots)

    def _close(self, why: str) -> None:
        queue, self._queue, self._context = self._queue, None, None
        # The application may destroy the GL context next, and with it memory that kernels use. The
        # library waits for them too, but only once nothing refers to the bridge's handle.
        if queue is not None and self._handle and self._handle.process == os.getpid():
            with contextlib.suppress(cl.Error):
                queue.finish()
        super()._close(why)


def create_context(*, device: str | cl.Device | None = None, route: Route = "auto",
                   sync: Sync = "auto", flags: Flag = Flag.NONE) -> cl.Context:
    """Makes the CL context that a bridge would, for one to adopt with a queue of your own.

    It shares with the current GL context where the driver can, even if PyOpenCL was built without
    GL.
    """
    choice, error = _structs.DeviceChoice(), c_int()
    check(lib.clgl_choose_device(byref(_params(device, route, sync, flags)), byref(choice)))
    made = lib.clCreateContext(choice.properties, 1, byref(c_void_p(choice.device)), None, None,
                               byref(error))
    if not made:
        raise Error(Status.CL, f"clCreateContext failed with {error.value}")
    return cl.Context.from_int_ptr(made, retain=False)


def _params(device: str | cl.Device | None, route: Route, sync: Sync, flags: Flag) -> Params:
    params = Params(route=value_of("route", route, ROUTES), sync=value_of("sync", sync, SYNCS),
                    flags=flags)
    if isinstance(device, str):
        params.device_name = encoded("device", device)
    else:
        params.device = address_of("device", device, cl.Device)
    return params


def _describe(kind: str, route: Route, flags: Flag, **fields: SupportsIndex) -> ObjectDesc:
    return ObjectDesc(kind=KINDS.index(kind), route=value_of("route", route, ROUTES), flags=flags,
                      **fields)


_open_bridges: weakref.WeakSet[Bridge] = weakref.WeakSet()


@atexit.register
def _close_all() -> None:
    """Later in the shutdown, a collected GL context could take memory from under a kernel."""
    Handle.exiting_thread = threading.get_ident()
    for bridge in list(_open_bridges):
        bridge.close()


_inherited: list[object] = []


def _keep_inherited() -> None:
    """A forked child may wait for ever in any CL call, even in one that drops a reference."""
    for bridge in _open_bridges:
        _inherited.extend([bridge._queue, bridge._context,
                           *(getattr(child, "_mem", None) for child in bridge._children)])


os.register_at_fork(after_in_child=_keep_inherited)
