"""pyopencl shares a VBO with PyOpenGL, as their own examples do it."""
import os
import sys

SKIP = 77
try:
    import numpy as np
    import pyopencl as cl
    from OpenGL import GL, GLUT
    from pyopencl.tools import get_gl_sharing_context_properties
except ImportError as error:
    print(f"skipped: {error}")
    sys.exit(SKIP)
if not os.environ.get("DISPLAY") or not GLUT.glutInit:
    print("skipped: it needs a display and freeglut")
    sys.exit(SKIP)

GLUT.glutInit()
window = GLUT.glutCreateWindow(b"clgl")
device = next(d for platform in cl.get_platforms() for d in platform.get_devices())
assert "cl_khr_gl_sharing" in device.extensions.split()

# These properties name no platform.
context = cl.Context(properties=get_gl_sharing_context_properties(), devices=[device])
queue = cl.CommandQueue(context)
advance = cl.Program(context, """
    kernel void advance(global uint *words)
    {
        size_t i = get_global_id(0);
        words[i] = words[i] * 3 + (uint)i;
    }""").build().advance

index = np.arange(10007, dtype=np.uint32)
expected = index.copy()
vbo = GL.glGenBuffers(1)
GL.glBindBuffer(GL.GL_ARRAY_BUFFER, vbo)
GL.glBufferData(GL.GL_ARRAY_BUFFER, expected, GL.GL_DYNAMIC_DRAW)
shared = cl.GLBuffer(context, cl.mem_flags.READ_WRITE, int(vbo))
assert shared.size == expected.nbytes

for frame in range(20):
    expected[frame] = frame
    GL.glBufferSubData(GL.GL_ARRAY_BUFFER, 4 * frame, 4, expected[frame:frame + 1])
    acquired = cl.enqueue_acquire_gl_objects(queue, [shared])
    advance(queue, index.shape, None, shared)
    released = cl.enqueue_release_gl_objects(queue, [shared])
    expected = expected * 3 + index
    seen = GL.glGetBufferSubData(GL.GL_ARRAY_BUFFER, 0, expected.nbytes).view(np.uint32)
    assert np.array_equal(seen, expected), f"frame {frame} differs"

assert acquired.command_type == cl.command_type.ACQUIRE_GL_OBJECTS
assert released.command_type == cl.command_type.RELEASE_GL_OBJECTS

# The CL objects go after the window, when Python ends.
GLUT.glutDestroyWindow(window)
print(f"20 frames match on {device.name}")
