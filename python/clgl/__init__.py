"""Runs OpenCL kernels on an OpenGL renderer's buffers and textures.

    with clgl.Bridge() as bridge:                # bridge.context and bridge.queue are PyOpenCL's
        shared = bridge.wrap_buffer(vbo)         # a GL name, or a moderngl object
        with bridge.acquire(shared, read=[depth]):
            kernel(bridge.queue, (n,), None, shared.mem)   # or shared.array("f4").data

A call that fails raises `Error`. The C headers say which calls need the GL context, and which
block. None holds the interpreter's lock.
"""

from ._bridge import Bridge, create_context
from ._errors import Error, Status
from ._gl_names import GLObject
from ._handoff import Handoff
from ._library import decoded as _decoded, lib as _lib
from ._log import set_log_callback
from ._measures import Stats, Times
from ._names import ALL_LEVELS, Access, Flag, ReduceOp, RingMode, Route, Sync, formats
from ._objects import Buffer, Image, ImageInfo, Object, Range
from ._readback import Readback, Result
from ._ring import Ring, Slot

__version__ = _decoded(_lib.clgl_version())

__all__ = ["ALL_LEVELS", "Access", "Bridge", "Buffer", "Error", "Flag", "GLObject", "Handoff",
           "Image", "ImageInfo", "Object", "Range", "Readback", "ReduceOp", "Result", "Ring",
           "RingMode", "Route", "Slot", "Stats", "Status", "Sync", "Times", "create_context",
           "formats", "set_log_callback"]

# So that a traceback and `help` say clgl.Error, and not where it is defined.
Error.__module__ = __name__
