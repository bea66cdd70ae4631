"""Loads libclgl, and declares its functions."""

import math
import time
from collections.abc import Callable
from ctypes import CDLL, c_char_p, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

# First, so that the library binds to the OpenCL loader that PyOpenCL came with.
import pyopencl  # noqa: F401

from ._errors import Error, Status
from ._location import LIBRARY

_P = c_void_p

# The result, then the parameters.
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "clgl_version": (c_char_p,),
    "clgl_last_error": (c_char_p,),
    "clgl_create": (c_int, _P, _P),
    "clgl_destroy": (None, _P),
    "clgl_choose_device": (c_int, _P, _P),
    "clgl_context": (_P, _P),
    "clgl_device": (_P, _P),
    "clgl_queue": (_P, _P),
    "clgl_default_route": (c_int, _P),
    "clgl_default_sync": (c_int, _P, c_int),
    "clgl_object_route": (c_int, _P),
    "clgl_object_sync": (c_int, _P, c_int),
    "clgl_object_reason": (c_char_p, _P, c_int),
    "clgl_check_method": (c_int, _P, c_int, c_int, _P),
    "clgl_quirk_name": (c_char_p, c_size_t),
    "clgl_quirk_reason": (c_char_p, _P, c_char_p),
    "clgl_create_object": (c_int, _P, _P, _P),
    "clgl_resize_buffer": (c_int, _P, c_size_t),
    "clgl_resize_texture": (c_int, _P, c_uint32, c_uint32, c_uint32),
    "clgl_refresh": (c_int, _P),
    "clgl_rewrap": (c_int, _P, c_uint32),
    "clgl_destroy_object": (None, _P),
    "clgl_mem": (_P, _P),
    "clgl_gl_name": (c_uint32, _P),
    "clgl_size": (c_size_t, _P),
    "clgl_level_count": (c_uint32, _P),
    "clgl_level": (_P, _P, c_uint32),
    "clgl_get_texture_info": (c_int, _P, _P),
    "clgl_format_name": (c_char_p, c_size_t, _P),
    "clgl_acquire": (c_int, _P, _P, c_size_t),
    "clgl_release": (c_int, _P, _P, c_size_t),
    "clgl_acquire_with": (c_int, _P, _P, c_size_t, _P),
    "clgl_release_with": (c_int, _P, _P, c_size_t, _P),
    "clgl_build_program": (c_int, _P, c_char_p, c_char_p, _P),
    "clgl_create_ring": (c_int, _P, _P, _P),
    "clgl_destroy_ring": (None, _P),
    "clgl_ring_begin_fill": (c_int, _P, c_uint64, _P),
    "clgl_ring_end_fill": (c_int, _P),
    "clgl_ring_begin_draw": (c_int, _P, c_uint64, _P),
    "clgl_ring_end_draw": (c_int, _P),
    "clgl_create_readback": (c_int, _P, c_size_t, c_uint32, _P),
    "clgl_destroy_readback": (None, _P),
    "clgl_readback_request": (c_int, _P, _P, c_size_t, c_size_t, c_uint64),
    "clgl_readback_request_image": (c_int, _P, _P, _P, c_uint64),
    "clgl_readback_take": (c_int, _P, c_uint64, _P),
    "clgl_reduce": (c_int, _P, _P),
    "clgl_get_stats": (c_int, _P, _P),
    "clgl_reset_stats": (None, _P),
    "clgl_begin_timing": (c_int, _P),
    "clgl_end_timing": (c_int, _P),
    "clgl_take_times": (c_int, _P, _P),
    "clgl_set_log_callback": (None, _P, _P),
    # The loader's, found through the library. PyOpenCL may refuse to pass it GL's properties.
    "clCreateContext": (_P, _P, c_uint32, _P, _P, _P, _P),
}


def _load() -> CDLL:
    try:
        library = CDLL(str(Path(__file__).resolve().parent / LIBRARY))
    except OSError as error:
        raise ImportError(f"clgl cannot load its library ({error}); install the module with pip or "
                          "`cmake --install`, and an OpenCL loader") from None
    for name, (result, *parameters) in _FUNCTIONS.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, parameters
    return library


lib = _load()


def decoded(text: bytes) -> str:
    """A driver's or a compiler's text need not be UTF-8."""
    return text.decode(errors="replace")


def encoded(name: str, text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"{name} must be a str, not {type(text).__name__}")
    if "\0" in text:
        raise Error(Status.INVALID_ARGUMENT, f"{name} holds a null character, where C would end it")
    return text.encode(errors="surrogateescape")


def last_error(status: int) -> Error:
    return Error(Status(status), decoded(lib.clgl_last_error()))


def check(status: int) -> None:
    if status:
        raise last_error(status)


def wait(attempt: Callable[[int], int], timeout: float | None) -> bool:
    """Calls `attempt` with a time in nanoseconds until it is ready, or `timeout` seconds are over.

    The wait is in slices, so that Ctrl-C, or a `close` on another thread, ends it.
    """
    left = math.inf if timeout is None else timeout
    if not left >= 0:
        raise Error(Status.INVALID_ARGUMENT, f"timeout is {timeout}; give seconds from 0, or None")
    end = time.monotonic() + left
    while status := attempt(50_000_000 if left > 0.05 else int(left * 1e9)):
        if status != Status.NOT_READY:
            raise last_error(status)
        left = end - time.monotonic()
        if left <= 1e-9:
            return False
    return True
