"""The library's log."""

import atexit
import logging
import sys
from collections.abc import Callable
from ctypes import CFUNCTYPE, c_char_p, c_int, c_void_p
from types import CodeType, FrameType

from ._library import decoded, lib

LEVELS = {1: logging.ERROR, 2: logging.WARNING, 3: logging.INFO}

_callback: Callable[[int, str], object] | None = None


def _deliver(level: int, message: bytes, user: int | None) -> None:
    if callback := _callback:
        callback(LEVELS[level], decoded(message))


# There is only one, as a call on another thread may still use a callback that has been replaced.
_thunk = CFUNCTYPE(None, c_int, c_char_p, c_void_p)(_deliver)


def set_log_callback(callback: Callable[[int, str], object] | None) -> None:
    """Sends the messages of all bridges to `callback(level, message)`, or to none for None.

    The levels are those of `logging`, so a logger's `log` method will do. The callback runs inside
    a call of clgl's, and must not call clgl, OpenGL or OpenCL.
    """
    global _callback
    if callback is not None and not callable(callback):
        raise TypeError(f"the callback must be a function or None, not {type(callback).__name__}")
    _callback = callback
    lib.clgl_set_log_callback(None if callback is None else _thunk, None)


def inside_callback(top: Callable[[], FrameType] = sys._getframe,
                    code: CodeType = _deliver.__code__) -> bool:
    """Asks the stack, as the collector may run before `_deliver` could set a flag."""
    frame: FrameType | None = top()
    while frame and frame.f_code is not code:
        frame = frame.f_back
    return frame is not None


atexit.register(set_log_callback, None)
