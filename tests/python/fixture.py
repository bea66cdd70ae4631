"""What the tests of the module share: a GL context, kernels, and a strict way to expect an error.

CLGL_TEST_SYSTEM is egl, the default, or glx. CLGL_TEST_GL is the version to ask for. The library's
own variables choose the device and the method.
moderngl makes the context, and PyOpenGL works in it too.
"""

import contextlib
import os
import unittest
import warnings

SYSTEM = os.environ.get("CLGL_TEST_SYSTEM", "egl")
VERSION = int(os.environ.get("CLGL_TEST_GL", 430))  # NVIDIA gives no more than is asked for
os.environ["PYOPENGL_PLATFORM"] = SYSTEM

import moderngl  # noqa: E402
import numpy as np  # noqa: E402
import pyopencl as cl  # noqa: E402
from OpenGL import GL  # noqa: E402

import clgl  # noqa: E402

SOURCE = """
kernel void advance(global uint *x) { x += get_global_id(0); *x = 5 * *x + 7; }

kernel void number(global uint *x, uint first) { x[get_global_id(0)] = first + get_global_id(0); }

kernel void add_depth(global float *x, read_only image2d_t depth)
{
    x[get_global_id(0)] += read_imagef(depth, (int2)((int)get_global_id(0), 0)).x;
}

kernel void paint(write_only image2d_t image, uint blue)
{
    int2 at = (int2)((int)get_global_id(0), (int)get_global_id(1));
    write_imagef(image, at, (float4)(at.x, at.y, blue, 255) / 255);
}
"""


def make_context():
    backend = {"backend": "egl"} if SYSTEM == "egl" else {}
    return moderngl.create_standalone_context(require=VERSION, **backend)


def words(count):
    return np.arange(count, dtype="u4")


def painted(width, height, blue):
    """What the kernel `paint` gives."""
    y, x = np.mgrid[:height, :width]
    return np.stack([x, y, 0 * x + blue, 0 * x + 255], axis=-1).astype("u1")


def read_buffer(name, dtype="u4"):
    GL.glBindBuffer(GL.GL_ARRAY_BUFFER, name)
    size = int(np.ravel(GL.glGetBufferParameteriv(GL.GL_ARRAY_BUFFER, GL.GL_BUFFER_SIZE))[0])
    return np.frombuffer(bytes(GL.glGetBufferSubData(GL.GL_ARRAY_BUFFER, 0, size)), dtype)


def read_texture(name, size, level=0):
    texels = np.empty((size[1], size[0], 4), "u1")
    GL.glBindTexture(GL.GL_TEXTURE_2D, name)
    GL.glGetTexImage(GL.GL_TEXTURE_2D, level, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, texels)
    return texels


class Kernels:
    def __init__(self, bridge):
        program = bridge.build(SOURCE)
        self.advance, self.number = program.advance, program.number
        self.add_depth, self.paint = program.add_depth, program.paint


class Case(unittest.TestCase):
    """All cases share one context, and one bridge, as a build is slow."""

    gl: moderngl.Context
    bridge: clgl.Bridge
    queue: cl.CommandQueue
    kernels: Kernels

    @classmethod
    def setUpClass(cls):
        if not hasattr(Case, "gl"):
            Case.gl = make_context()
        if not hasattr(Case, "kernels"):
            Case.bridge = clgl.Bridge()
            Case.queue, Case.kernels = Case.bridge.queue, Kernels(Case.bridge)

    def setUp(self):
        warnings.filterwarnings("ignore", category=cl.CompilerWarning)

    def tearDown(self):
        self.assertEqual(self.gl.error, "GL_NO_ERROR")

    def assert_same(self, found, wanted):
        self.assertEqual(np.shape(found), np.shape(wanted))
        np.testing.assert_array_equal(found, wanted)

    @contextlib.contextmanager
    def fails(self, status, message):
        with self.assertRaisesRegex(clgl.Error, message) as caught:
            yield
        self.assertEqual(caught.exception.status.name, status)

    def another_bridge(self):
        """On a GPU, a new CL context takes up to seconds, and so does the route `external`."""
        return clgl.Bridge(queue=self.queue, route="mapped")

    def advance(self, buffer):
        self.kernels.advance(self.queue, (buffer.nbytes // 4,), None, buffer.mem)
