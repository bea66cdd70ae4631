"""Who frees what, and when.

A `Handle` stands for one pointer of the library's, and destroys it when the last reference goes.
It keeps its parent alive, and a call refers to it until it returns. So `Resource.close` need
only drop a reference, and is safe while another thread, or a hand-off, still uses the pointer.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from threading import get_ident
from typing import TypeVar
from weakref import WeakSet

from ._errors import Error, Status
from ._log import inside_callback


class Handle:
    # The collector finalises a cycle in any order. Held from here, a parent is never part of its
    # child's cycle, and so goes after it.
    parents: dict[int, Handle | None] = {}
    exiting_thread: int | None = None  # once Python has begun to end

    def __init__(self, address: int | None, parent: Handle | None,
                 destroy: Callable[[int], None] | None = None, keep: object = None) -> None:
        self._as_parameter_ = address or 0  # what ctypes passes; 0 once it is destroyed
        self.destroy = destroy  # None if the pointer is part of its parent
        self.keep = keep  # the moderngl object that is wrapped, which must outlive the pointer
        self.process = os.getpid()
        self.parents[id(self)] = parent

    # The defaults outlast the module's globals, which go as the interpreter ends.
    def __del__(self, getpid: Callable[[], int] = os.getpid,
                thread: Callable[[], int] = get_ident,
                in_library: Callable[[], bool] = inside_callback) -> None:
        address, self._as_parameter_ = self._as_parameter_, 0
        parent = self.parents.pop(id(self), None)
        # The parent was given up with its display, or `parents` is collected as Python ends.
        orphan = parent is not None and not parent._as_parameter_
        # A forked child has none of the drivers' threads, and would wait for them for ever.
        if not self.destroy or not address or orphan or getpid() != self.process:
            return
        # A daemon thread would be in the driver while the process takes that down.
        if self.exiting_thread not in (None, thread()):
            return
        if in_library():
            # This thread holds the bridge's lock. A new cycle leaves it to the next collection.
            later = Handle(address, parent, self.destroy)
            later.keep = later, self.keep
        else:
            self.destroy(address)


_Self = TypeVar("_Self", bound="Resource")


class Resource:
    """Something to close: by `close`, at the end of a `with` block, or by being collected."""

    def __init__(self, handle: Handle, parent: Resource | None) -> None:
        self._handle: Handle | None = handle
        self._why_closed = "it has been closed"
        self._children: WeakSet[Resource] = WeakSet()
        if parent:
            parent._children.add(self)

    @property
    def closed(self) -> bool:
        handle = self._handle
        return handle is None or not handle._as_parameter_

    def close(self) -> None:
        """Frees it, and all that was made from it. To close it again does nothing."""
        self._close("it has been closed")

    def __enter__(self: _Self) -> _Self:
        self._live()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise TypeError(f"a clgl.{type(self).__name__} cannot be copied or pickled")

    def _live(self) -> Handle:
        handle = self._handle
        if handle is None or not handle._as_parameter_:
            raise Error(Status.NULL_ARGUMENT,
                        f"this clgl.{type(self).__name__} cannot be used: {self._why_closed}")
        return handle

    def _close(self, why: str) -> None:
        if self._handle:
            self._why_closed = why
            self._close_children(why.replace("it has", f"its {type(self).__name__.lower()} has"))
            self._handle = None

    def _close_children(self, why: str) -> None:
        while self._children:
            try:
                self._children.pop()._close(why)
            except KeyError:  # the last one has just been collected
                break
