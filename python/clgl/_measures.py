"""What a program's own frames cost."""

from typing import NamedTuple

from . import _structs
from ._library import decoded

UNKNOWN_TIME = 2**64 - 1


class Stats(NamedTuple):
    """Totals over hand-offs, ring calls and readbacks, which stats.h explains."""

    acquires: int
    releases: int
    host_copy_bytes: int
    device_copy_bytes: int
    host_waits: int
    host_wait_ns: int
    handoff_ns: int
    host_converted_bytes: int


class Times(NamedTuple):
    """The means for one frame, which timer.h explains. `reason` says why a time is None."""

    frames: int
    frame_ns: int | None
    gl_ns: int | None
    kernel_ns: int | None
    copy_ns: int | None
    switch_ns: int | None
    reason: str | None


def stats_of(stats: _structs.Stats) -> Stats:
    return Stats._make(getattr(stats, name) for name in Stats._fields)


def times_of(times: _structs.Times) -> Times:
    *numbers, reason = (getattr(times, name) for name in Times._fields)
    return Times._make([*(None if number == UNKNOWN_TIME else number for number in numbers),
                        reason and decoded(reason)])
