"""A ring: CL fills one slot while GL draws an earlier one."""

from __future__ import annotations

from collections.abc import Callable
from ctypes import byref
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

from . import _structs
from ._library import check, lib, wait
from ._lifetime import Handle, Resource
from ._objects import Object
from ._structs import ObjectDesc

if TYPE_CHECKING:
    from ._bridge import Bridge

_Kind = TypeVar("_Kind", bound=Object)


class Slot(Generic[_Kind]):
    """One side's turn with a slot. A `with` block ends the turn, also after an exception."""

    def __init__(self, ring: Ring[_Kind], end: Callable[[Handle], int], object: _Kind, index: int,
                 frame: int) -> None:
        self._ring = ring
        self._end: Callable[[Handle], int] | None = end
        self.object = object
        """The buffer or image: a fill uses its `mem`, and a draw its `gl_name`."""
        self.index = index
        """Below the ring's depth. A slot keeps its object, so a VAO can be kept for each."""
        self.frame = frame
        """Which fill this is, from 0."""

    def end(self) -> None:
        """Passes the slot to the other side. To end the turn again does nothing."""
        if self._end and not self._ring.closed:
            check(self._end(self._ring._live()))
        self._end = None

    def __enter__(self) -> Slot[_Kind]:
        return self

    def __exit__(self, *exception: Any) -> None:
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

    def _begin(self, begin: Callable[..., int], end: Callable[[Handle], int],
               timeout: float | None) -> Slot[_Kind] | None:
        slot = _structs.Slot()
        if not wait(lambda nanoseconds: begin(self._live(), nanoseconds, byref(slot)), timeout):
            return None
        if slot.index not in self._objects:
            self._objects[slot.index] = self._kind(
                self._bridge, Handle(slot.object, self._live()), self._desc, self)
        return Slot(self, end, self._objects[slot.index], slot.index, slot.frame)
