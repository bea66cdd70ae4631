"""The words and flags that stand for the headers' enums. A word's place is its value in C."""

from ctypes import byref, c_uint32
from enum import IntFlag
from itertools import count
from typing import Literal, TypeVar, get_args

from ._errors import Error, Status
from ._library import decoded, lib

Route = Literal["auto", "external", "native", "mapped", "copy"]
Sync = Literal["auto", "semaphore", "event", "implicit", "finish"]
Access = Literal["read_write", "read", "overwrite"]
RingMode = Literal["in_order", "newest"]
ReduceOp = Literal["min", "max", "sum"]
Conversion = Literal["none", "gpu", "host"]

ROUTES: tuple[Route, ...] = get_args(Route)
SYNCS: tuple[Sync, ...] = get_args(Sync)
ACCESSES: tuple[Access, ...] = get_args(Access)
RING_MODES: tuple[RingMode, ...] = get_args(RingMode)
REDUCE_OPS: tuple[ReduceOp, ...] = get_args(ReduceOp)
CONVERSIONS: tuple[Conversion, ...] = get_args(Conversion)
KINDS = ("buffer", "texture", "renderbuffer")
SCALARS = ("float32", "int32", "uint32")

ALL_LEVELS = 2**32 - 1


class Flag(IntFlag):
    """The flags of a bridge and of an object, which bridge.h and object.h explain."""

    NONE = 0
    GL_ONLY = 1 << 0
    SLEEP_IN_WAITS = 1 << 1
    NO_CONDITIONAL_RENDER = 1 << 2
    ONE_THREAD = 1 << 3
    PROFILING = 1 << 4

    MAY_ORPHAN = 1 << 8
    SUB_BUFFERS = 1 << 9
    BUFFER_IMAGES = 1 << 10


_Word = TypeVar("_Word")


def value_of(name: str, word: _Word, words: tuple[_Word, ...]) -> int:
    if word not in words:
        raise Error(Status.INVALID_ARGUMENT,
                    f"{name} is {word!r}; give one of {', '.join(map(repr, words))}")
    return words.index(word)


def formats() -> dict[str, int]:
    """The GL internal formats that clgl knows, by names such as "GL_RGBA8"."""
    known, value = {}, c_uint32()
    for index in count():
        if not (name := lib.clgl_format_name(index, byref(value))):
            break
        known[decoded(name)] = value.value
    return known


def format_value(format: int | str) -> int:
    if not isinstance(format, str):
        return format
    if format not in (known := formats()):
        raise Error(Status.UNSUPPORTED_FORMAT,
                    f"{format!r} is no format that clgl knows; see clgl.formats()")
    return known[format]
