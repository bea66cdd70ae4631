"""Gives up a bridge that is still open when its X display closes, as a window library ends.

By then NVIDIA 580 crashes in the release of an acquired GL object, already inside XCloseDisplay. So
the bridge counts as closed, and what the library holds for it is left to the system.
"""

import atexit
import os
from ctypes import CDLL, CFUNCTYPE, POINTER, c_int, c_void_p
from weakref import WeakKeyDictionary, ref

from ._lifetime import Handle, Resource

# For each display, Xlib and the number of the extension that is told, and the bridges.
_hooks: dict[int, tuple[CDLL, int]] = {}
_bridges: dict[int, WeakKeyDictionary[Handle, ref[Resource]]] = {}


def _closing(display: int, codes: int) -> int:
    del _hooks[display]
    for handle, reference in list(_bridges.pop(display).items()):
        handle._as_parameter_ = 0
        if bridge := reference():
            bridge._close("its X display has been closed")
    return 0


_thunk = CFUNCTYPE(c_int, c_void_p, c_void_p)(_closing)


def watch(bridge: Resource) -> None:
    """Does nothing unless the current context is GLX's."""
    try:
        glx, xlib = (CDLL(name, os.RTLD_NOLOAD) for name in ("libGLX.so.0", "libX11.so.6"))
    except OSError:
        return
    glx.glXGetCurrentDisplay.restype = c_void_p
    if not (display := glx.glXGetCurrentDisplay()):
        return
    if display not in _hooks:
        xlib.XAddExtension.restype = POINTER(c_int)  # XExtCodes, which starts with the number
        _hooks[display] = xlib, xlib.XAddExtension(c_void_p(display))[0]
        _bridges[display] = WeakKeyDictionary()
        xlib.XESetCloseDisplay(c_void_p(display), _hooks[display][1], _thunk)
    _bridges[display][bridge._live()] = ref(bridge)


@atexit.register
def _unhook() -> None:
    """A display may be closed after the interpreter has ended."""
    for display, (xlib, number) in _hooks.items():
        xlib.XESetCloseDisplay(c_void_p(display), number, None)
    # Nothing would tell of that now, so what has not been freed yet is left to the system.
    for bridges in _bridges.values():
        for handle in list(bridges):
            handle._as_parameter_ = 0
