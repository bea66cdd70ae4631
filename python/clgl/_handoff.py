"""Handing objects to CL and back. This is the path that each frame takes, so it is kept short."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from ctypes import addressof, byref, c_void_p
from typing import Any

import pyopencl as cl

from ._errors import Error, Status
from ._library import check, last_error, lib
from ._lifetime import Handle
from ._objects import Object, Range
from ._structs import USE, HandoffDesc

Usable = Object | Range
Usables = Usable | Iterable[Usable]
_USABLE = (Object, Range)
_NO_CONTEXT = (Status.NO_GL_CONTEXT, Status.WRONG_GL_CONTEXT)


def pack(*by_access: Usables) -> tuple[list[Handle], bytes]:
    """An array of clgl_use, and the handles that keep its pointers valid."""
    handles, uses = [], bytearray()
    for access, items in enumerate(by_access):
        if not items:
            continue
        alone = isinstance(items, _USABLE) or not hasattr(items, "__iter__")
        for item in (items,) if alone else items:  # type: ignore[union-attr]
            if isinstance(item, Object):
                handle = item._live()
                uses += USE.pack(handle._as_parameter_, access, 0, 0)
            elif isinstance(item, Range):
                handle = item.buffer._live()
                uses += USE.pack(handle._as_parameter_, access, item.offset, item.size)
            else:
                hint = "unpack it with *" if isinstance(item, list) else "wrap a GL object first"
                raise TypeError("a hand-off takes clgl's buffers, ranges and images, not "
                                f"{type(item).__module__}.{type(item).__name__}; {hint}")
            handles.append(handle)
    return handles, bytes(uses)


def address_of(name: str, value: Any, kind: type) -> int | None:
    """Another kind of PyOpenCL's objects has a pointer too, on which a driver could crash."""
    if value is not None and not isinstance(value, kind):
        raise TypeError(f"{name} must be a pyopencl.{kind.__name__}, not {type(value).__name__}")
    return None if value is None else int(getattr(value, "int_ptr"))


def hand_over(to_cl: bool, bridge: Handle, uses: bytes, queue: cl.CommandQueue | None,
              wait_for: Sequence[cl.Event] | None, event: bool) -> cl.Event | None:
    count = len(uses) // USE.size
    if queue is None and not wait_for and not event:
        function = lib.clgl_acquire if to_cl else lib.clgl_release
        if status := function(bridge._as_parameter_, uses, count):
            raise last_error(status)
        return None
    events = list(wait_for or ())
    waits = (c_void_p * len(events))(*(address_of("wait_for", one, cl.Event) for one in events))
    done = c_void_p()
    desc = HandoffDesc(queue=address_of("queue", queue, cl.CommandQueue),
                       wait_list=addressof(waits), wait_count=len(waits),
                       event=addressof(done) if event else None)
    function = lib.clgl_acquire_with if to_cl else lib.clgl_release_with
    check(function(bridge, uses, count, byref(desc)))
    return cl.Event.from_int_ptr(done.value, retain=False) if done.value else None


class Handoff:
    """Objects that CL has, from `Bridge.acquire`. A `with` block releases them at its end."""

    __slots__ = ("_bridge", "_handles", "_uses", "_queue", "event")

    def __init__(self, bridge: Handle, handles: list[Handle], uses: bytes,
                 queue: cl.CommandQueue | None, event: cl.Event | None) -> None:
        self._bridge: Handle | None = bridge
        self._handles = handles
        self._uses = uses
        self._queue = queue
        self.event = event
        """The end of the acquire, or later of the release, if the acquire had `event=True`."""

    def release(self, *, wait_for: Sequence[cl.Event] | None = None) -> None:
        """Hands the objects back to GL. To release them again does nothing.

        If one cannot go back, as when GL has deleted it, the others still do. Without the GL
        context none can, and it may be called again.
        """
        bridge, handles, uses = self._bridge, self._handles, self._uses
        self._bridge, self._handles = None, []
        if bridge is None or not bridge._as_parameter_:
            return
        for handle in handles:
            if not handle._as_parameter_:  # a level, whose chain was refreshed meanwhile
                uses = b"".join(_whole_uses(handles))
                break
        try:
            self.event = hand_over(False, bridge, uses, self._queue, wait_for,
                                   self.event is not None)
        except Exception as error:
            if isinstance(error, Error) and error.status in _NO_CONTEXT:
                self._bridge, self._handles = bridge, handles
                raise
            for use in _whole_uses(handles):
                lib.clgl_release(bridge, use, 1)
            raise

    def __enter__(self) -> Handoff:
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.release()


def _whole_uses(handles: list[Handle]) -> list[bytes]:
    return [USE.pack(one._as_parameter_, 0, 0, 0) for one in handles if one._as_parameter_]
