"""The structs of the public headers. Each class names the one that it mirrors."""

import struct
from ctypes import (Structure, c_char_p, c_int, c_int32, c_size_t, c_ssize_t, c_uint32, c_uint64,
                    c_void_p)
from operator import index
from typing import Any

from ._errors import Error, Status


def fitted(name: str, value: int, ctype: Any) -> int:
    """`value`, if the C type can hold it. ctypes would wrap it round in silence."""
    try:
        number = index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if ctype(number).value != number:
        fault = "too large" if number > 0 else "negative"
        raise Error(Status.INVALID_ARGUMENT, f"{name} is {number}, which is {fault}")
    return number


class Struct(Structure):
    """One that goes to the library. It checks the numbers that it is made with."""

    def __init__(self, **fields: Any) -> None:
        for name, ctype, *_ in self._fields_:
            if name in fields and ctype in (c_int32, c_uint32, c_uint64, c_size_t):
                fields[name] = fitted(name, fields[name], ctype)
        super().__init__(**fields)


class Params(Struct):
    """clgl_params"""
    _fields_ = [("route", c_int), ("sync", c_int), ("device_name", c_char_p), ("device", c_void_p),
                ("context", c_void_p), ("queue", c_void_p), ("flags", c_uint32),
                ("reserved32", c_uint32), ("reserved", c_uint64 * 8)]


class DeviceChoice(Structure):
    """clgl_device_choice"""
    _fields_ = [("platform", c_void_p), ("device", c_void_p), ("properties", c_ssize_t * 16),
                ("reserved", c_uint64 * 4)]


class ObjectDesc(Struct):
    """clgl_object_desc"""
    _fields_ = [("kind", c_int), ("gl_name", c_uint32), ("size", c_size_t), ("data", c_void_p),
                ("target", c_uint32), ("level", c_int32), ("format", c_uint32),
                ("width", c_uint32), ("height", c_uint32), ("depth", c_uint32), ("route", c_int),
                ("flags", c_uint32), ("levels", c_uint32), ("reserved32", c_uint32),
                ("reserved", c_uint64 * 7)]


class ImageFormat(Structure):
    _fields_ = [("order", c_uint32), ("type", c_uint32)]


class TextureInfo(Structure):
    """clgl_texture_info"""
    _fields_ = [("target", c_uint32), ("level", c_int32), ("format", c_uint32),
                ("width", c_uint32), ("height", c_uint32), ("depth", c_uint32),
                ("cl_format", ImageFormat), ("conversion", c_int), ("samples", c_uint32),
                ("reserved", c_uint64 * 3)]


# clgl_use: object, access, offset and size. Each frame makes some, and this is the fastest way.
USE = struct.Struct("PI4xNN32x")


class HandoffDesc(Struct):
    """clgl_handoff_desc"""
    _fields_ = [("queue", c_void_p), ("wait_list", c_void_p), ("wait_count", c_size_t),
                ("event", c_void_p), ("reserved", c_uint64 * 4)]


class RingDesc(Struct):
    """clgl_ring_desc"""
    _fields_ = [("object", ObjectDesc), ("depth", c_uint32), ("mode", c_int), ("access", c_int),
                ("reserved32", c_uint32), ("reserved", c_uint64 * 4)]


class Slot(Structure):
    """clgl_slot"""
    _fields_ = [("object", c_void_p), ("frame", c_uint64), ("index", c_uint32),
                ("reserved32", c_uint32), ("reserved", c_uint64 * 2)]


class Region(Struct):
    """clgl_region"""
    _fields_ = [(name, c_uint32) for name in ("x", "y", "z", "width", "height", "depth")]


class ReadbackResult(Structure):
    """clgl_readback_result"""
    _fields_ = [("data", c_void_p), ("size", c_size_t), ("frame", c_uint64),
                ("format", ImageFormat), ("reserved", c_uint64 * 1)]


class ReduceDesc(Struct):
    """clgl_reduce_desc"""
    _fields_ = [("op", c_int), ("type", c_int), ("input", c_void_p), ("offset", c_size_t),
                ("count", c_size_t), ("stride", c_size_t), ("output", c_void_p),
                ("output_offset", c_size_t), ("channel", c_uint32), ("reserved32", c_uint32),
                ("reserved", c_uint64 * 3)]


class Stats(Structure):
    """clgl_stats"""
    _fields_ = [("acquires", c_uint64), ("releases", c_uint64), ("host_copy_bytes", c_uint64),
                ("device_copy_bytes", c_uint64), ("host_waits", c_uint64),
                ("host_wait_ns", c_uint64), ("handoff_ns", c_uint64),
                ("host_converted_bytes", c_uint64), ("reserved", c_uint64 * 8)]


class Times(Structure):
    """clgl_times"""
    _fields_ = [("frames", c_uint64), ("frame_ns", c_uint64), ("gl_ns", c_uint64),
                ("kernel_ns", c_uint64), ("copy_ns", c_uint64), ("switch_ns", c_uint64),
                ("reason", c_char_p), ("reserved", c_uint64 * 4)]
