"""usage: consumer.py LIBRARY

A Python application on nothing but ctypes, which loads every library with local symbols.
"""

import sys
from ctypes import (CDLL, POINTER, Structure, byref, c_char_p, c_int, c_size_t, c_uint32, c_uint64,
                    c_void_p, sizeof)

EGL_PLATFORM_DEVICE_EXT = 0x313F
EGL_OPENGL_API = 0x30A2
EGL_CORE_3_3 = (c_int * 5)(0x3098, 3, 0x30FB, 3, 0x3038)
GL_ARRAY_BUFFER = 0x8892
CLGL_ERROR_NOT_ACQUIRED = 12
COUNT = 1000
SOURCE = b"kernel void advance(global uint *x) { x += get_global_id(0); *x = 5 * *x + 7; }"


class Use(Structure):
    _fields_ = [("object", c_void_p), ("access", c_int), ("reserved32", c_uint32),
                ("offset", c_size_t), ("size", c_size_t), ("reserved", c_uint64 * 4)]


class Handle(c_void_p):
    """ctypes turns a plain c_void_p result into an int, which it would pass on as 32 bits."""


def load(name, *returning_handles):
    library = CDLL(name)
    for function in returning_handles:
        getattr(library, function).restype = Handle
    return library


clgl = load(sys.argv[1], "clgl_mem", "clgl_queue")
clgl.clgl_last_error.restype = c_char_p
clgl.clgl_acquire.argtypes = clgl.clgl_release.argtypes = [c_void_p, POINTER(Use), c_size_t]
cl = load("libOpenCL.so.1", "clCreateKernel")
egl = load("libEGL.so.1", "eglGetPlatformDisplay", "eglCreateContext", "eglGetProcAddress")
gl = load("libOpenGL.so.0")


def expect(found, wanted=0):
    if found != wanted:
        sys.exit(f"got {found!r}, not {wanted!r}\n{clgl.clgl_last_error().decode()}")


def make_context():
    query = type(egl.eglInitialize)(egl.eglGetProcAddress(b"eglQueryDevicesEXT").value)
    devices, count = (Handle * 16)(), c_int()
    expect(query(len(devices), devices, byref(count)), 1)
    for device in devices[:count.value]:
        display = egl.eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, None)
        if egl.eglInitialize(display, None, None) and egl.eglBindAPI(EGL_OPENGL_API):
            context = egl.eglCreateContext(display, None, None, EGL_CORE_3_3)
            if context and egl.eglMakeCurrent(display, None, None, context):
                return
    sys.exit("no EGL device has GL 3.3")


def main():
    make_context()
    bridge, buffer, program = Handle(), Handle(), Handle()
    values = (c_uint32 * COUNT)(*range(COUNT))
    size = c_size_t(sizeof(values))
    expect(clgl.clgl_create(None, byref(bridge)))
    expect(clgl.clgl_create_buffer(bridge, size, None, byref(buffer)))
    expect(clgl.clgl_build_program(bridge, SOURCE, None, byref(program)))
    kernel = cl.clCreateKernel(program, b"advance", None)
    expect(cl.clSetKernelArg(kernel, 0, c_size_t(sizeof(Handle)), byref(clgl.clgl_mem(buffer))))

    gl.glBindBuffer(GL_ARRAY_BUFFER, clgl.clgl_gl_name(buffer))
    gl.glBufferSubData(GL_ARRAY_BUFFER, c_size_t(0), size, values)
    use = Use(object=buffer)
    expect(clgl.clgl_acquire(bridge, use, 1))
    expect(cl.clEnqueueNDRangeKernel(clgl.clgl_queue(bridge), kernel, 1, None,
                                     byref(c_size_t(COUNT)), None, 0, None, None))
    expect(clgl.clgl_release(bridge, use, 1))
    gl.glGetBufferSubData(GL_ARRAY_BUFFER, c_size_t(0), size, values)
    expect(list(values), [5 * i + 7 for i in range(COUNT)])

    expect(clgl.clgl_release(bridge, use, 1), CLGL_ERROR_NOT_ACQUIRED)
    expect(clgl.clgl_last_error().split(b":")[0], b"clgl_release")

    expect(cl.clReleaseKernel(kernel))
    expect(cl.clReleaseProgram(program))
    clgl.clgl_destroy(bridge)


main()
