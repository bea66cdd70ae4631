#include "gl_calls.h"

#include <dlfcn.h>
#include <glad/gl.h>
#include <string.h>

struct gl_calls gl_calls;

static GLADapiproc real(const char *name)
{
    static _Atomic(void *) found;
    GLADapiproc (*get)(const char *);
    if (!found)
        found = dlsym(dlopen("libEGL.so.1", RTLD_LAZY), "eglGetProcAddress");
    void *address = found;
    memcpy(&get, &address, sizeof get);
    return get(name);
}

static _Atomic(GLADapiproc) fence_sync, delete_sync, flush, wait_sync, get_sync, copy, barrier,
    get_error, dispatch, is_shader;

static GLsync count_fence(GLenum condition, GLbitfield flags)
{
    gl_calls.fences++;
    gl_calls.live_fences++;
    return ((PFNGLFENCESYNCPROC)fence_sync)(condition, flags);
}

static void count_delete(GLsync sync)
{
    gl_calls.live_fences--;
    ((PFNGLDELETESYNCPROC)delete_sync)(sync);
}

static void count_flush(void)
{
    gl_calls.flushes++;
    flush();
}

static GLenum count_wait(GLsync sync, GLbitfield flags, GLuint64 timeout)
{
    gl_calls.waits++;
    return gl_calls.waits_fail ? GL_WAIT_FAILED
                               : ((PFNGLCLIENTWAITSYNCPROC)wait_sync)(sync, flags, timeout);
}

static void ask_fence(GLsync sync, GLenum name, GLsizei room, GLsizei *length, GLint *values)
{
    if (!gl_calls.waits_fail)
        ((PFNGLGETSYNCIVPROC)get_sync)(sync, name, room, length, values);
}

static void count_copy(GLenum from, GLenum to, GLintptr start, GLintptr target, GLsizeiptr size)
{
    gl_calls.copies++;
    ((PFNGLCOPYBUFFERSUBDATAPROC)copy)(from, to, start, target, size);
}

static void count_barrier(GLbitfield bits)
{
    gl_calls.barriers++;
    ((PFNGLMEMORYBARRIERPROC)barrier)(bits);
}

static GLenum count_error(void)
{
    gl_calls.errors_taken++;
    return ((PFNGLGETERRORPROC)get_error)();
}

static void dispatch_unless_lost(GLuint x, GLuint y, GLuint z)
{
    if (gl_calls.loss == NOT_LOST)
        ((PFNGLDISPATCHCOMPUTEPROC)dispatch)(x, y, z);
}

static GLboolean ask_shader(GLuint name)
{
    return gl_calls.loss != LOST_OPENLY && ((PFNGLISSHADERPROC)is_shader)(name);
}

GLADapiproc eglGetProcAddress(const char *name);
GLADapiproc eglGetProcAddress(const char *name)
{
    static const struct {
        const char *name;
        _Atomic(GLADapiproc) *real;
        GLADapiproc own;
    } hooks[] = {
        {"glFenceSync", &fence_sync, (GLADapiproc)count_fence},
        {"glDeleteSync", &delete_sync, (GLADapiproc)count_delete},
        {"glFlush", &flush, count_flush},
        {"glClientWaitSync", &wait_sync, (GLADapiproc)count_wait},
        {"glGetSynciv", &get_sync, (GLADapiproc)ask_fence},
        {"glCopyBufferSubData", &copy, (GLADapiproc)count_copy},
        {"glMemoryBarrier", &barrier, (GLADapiproc)count_barrier},
        {"glGetError", &get_error, (GLADapiproc)count_error},
        {"glDispatchCompute", &dispatch, (GLADapiproc)dispatch_unless_lost},
        {"glIsShader", &is_shader, (GLADapiproc)ask_shader},
    };
    for (size_t i = 0; i < sizeof hooks / sizeof *hooks; i++) {
        if (strcmp(name, hooks[i].name) == 0) {
            *hooks[i].real = real(name);
            return hooks[i].own;
        }
    }
    return real(name);
}
