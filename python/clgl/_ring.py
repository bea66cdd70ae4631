"""A ring: CL fills one slot while GL draws an earlier one."""

from __future__ import annotations

from collections.abc import Callable
from ctypes import addressof
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

from . import _structs
from ._errors import Status
from ._library import last_error, lib, wait
from ._lifetime import Handle, Resource
from ._objects import Object
from ._structs import ObjectDesc

if TYPE_CHECKING:
    from ._bridge import Bridge

_Kind = TypeVar("_Kind", bound=Object)


class Slot(Generic[_Kind]):
    """One side's turn with a slot. A `with` block ends the turn, also after an exception."""

    __slots__ = ("_ring", "_end", "object", "index", "frame")

    def __init__(self, ring: Ring[_Kind], end: Callable[[int], int], object: _Kind, index: int,
                 frame: int) -> None:
        self._ring = ring
        self._end: Callable[[int], int] | None = end
        self.object = object
        """The buffer or image: a fill uses its `mem`, and a draw its `gl_name`."""
        self.index = index
        """Below the ring's depth. A slot keeps its object, so a VAO can be kept for each."""
        self.frame = frame
        """Which fill this is, from 0."""

    def end(self) -> None:
        """Passes the slot to the other side. To end the turn again does nothing."""
        handle = self._ring._handle
        if self._end and handle and handle._as_parameter_:
            if status := self._end(handle._as_parameter_):
                raise last_error(status)
        self._end = None

    def __enter__(self) -> Slot[_Kind]:
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        self.end()


class Ring(Resource, Generic[_Kind]):
    """`Bridge.create_buffer_ring` and `create_texture_ring` make one.

    Fills and draws may each have a thread of their own. A program with one thread passes a timeout
    of 0 to `fill`, as nothing else could free a slot.
    """

    def __init__(self, bridge: Bridge, handle: Handle, kind: type[_Kind], desc: ObjectDesc) -> None:
        super().__init__(handle, bridge)
        self._bridge = bridge
        self._kind = kind
        self._desc = desc
        self._objects: dict[int, _Kind] = {}

    @overload
    def fill(self, timeout: None = None) -> Slot[_Kind]: ...
    @overload
    def fill(self, timeout: float) -> Slot[_Kind] | None: ...

    def fill(self, timeout: float | None = None) -> Slot[_Kind] | None:
        """Gives CL the next slot, or None if none is free within `timeout` seconds."""
        return self._begin(lib.clgl_ring_begin_fill, lib.clgl_ring_end_fill, timeout)

    @overload
    def draw(self, timeout: None = None) -> Slot[_Kind]: ...
    @overload
    def draw(self, timeout: float) -> Slot[_Kind] | None: ...

    def draw(self, timeout: float | None = None) -> Slot[_Kind] | None:
        """Gives GL the next filled slot, or None if there is none within `timeout` seconds."""
        return self._begin(lib.clgl_ring_begin_draw, lib.clgl_ring_end_draw, timeout)

    def _begin(self, begin: Callable[..., int], end: Callable[[int], int],
               timeout: float | None) -> Slot[_Kind] | None:
        slot = _structs.Slot()
        handle = self._live()
        if status := begin(handle._as_parameter_, 0, addressof(slot)):  # usually, one is ready
            if status != Status.NOT_READY:
                raise last_error(status)
            if not wait(lambda time: begin(self._live(), time, addressof(slot)), timeout):
                return None
        index = slot.index
        if index not in self._objects:
            self._objects[index] = self._kind(self._bridge, Handle(slot.object, handle), self._desc,
                                              self)
        return Slot(self, end, self._objects[index], index, slot.frame)
