"""PyOpenCL's arrays on a shared buffer, which notice when its storage has gone."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pyopencl.array

from ._errors import Error, Status

if TYPE_CHECKING:
    from ._objects import Buffer


class SharedArray(pyopencl.array.Array):
    """Every operation asks for `base_data`, and every slice or view is made of this class."""

    _shared: Buffer | None = None

    @property
    def base_data(self) -> Any:
        if self._shared is None:
            return self._own_data
        mem = self._shared.mem
        if self._shared._generation != self._generation:
            raise Error(Status.RESPECIFIED, "the buffer has had new storage since this array was "
                        "made; call its array() again")
        return mem

    @base_data.setter
    def base_data(self, data: Any) -> None:
        origin = getattr(data, "_clgl_origin", None)
        self._shared = origin.object() if origin else None
        self._generation = origin.generation if origin else 0
        self._own_data = None if self._shared else data  # of a result, such as `array + 1`
