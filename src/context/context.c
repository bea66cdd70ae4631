#include "backend.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
static SRWLOCK mutex = SRWLOCK_INIT;
#define LOCK() AcquireSRWLockExclusive(&mutex)
#define UNLOCK() ReleaseSRWLockExclusive(&mutex)
#else
#include <pthread.h>
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
#define LOCK() pthread_mutex_lock(&mutex)
#define UNLOCK() pthread_mutex_unlock(&mutex)
#endif

#include <CL/cl_gl.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

// In the order that CONTEXT_ANY tries them.
static const struct {
    enum context_system system;
    const struct context_backend *backend;
} backends[] = {
#ifdef _WIN32
    {CONTEXT_WGL, &context_wgl},
#else
    {CONTEXT_GLX, &context_glx},
    {CONTEXT_EGL, &context_egl},
#endif
};

static const char *const names[] = {
    [CONTEXT_EGL] = "egl",
    [CONTEXT_GLX] = "glx",
    [CONTEXT_WGL] = "wgl",
};

// NVIDIA gives just the version that is asked for, so the newest comes first.
static const struct context_version gl_versions[] = {{4, 6}, {4, 5}, {4, 4}, {4, 3}, {4, 2},
                                                     {4, 1}, {4, 0}, {3, 3}, {0, 0}};
static const struct context_version es_versions[] = {{3, 2}, {3, 1}, {0, 0}};

static _Thread_local char error[160];
static _Thread_local const struct context *current;

bool context_fail(const char *what, unsigned long code)
{
    if (code)
        snprintf(error, sizeof error, "%s (error 0x%lx)", what, code);
    else
        snprintf(error, sizeof error, "%s", what);
    return false;
}

const char *context_error(void)
{
    return error;
}

static bool make_current(const struct context *context)
{
    // libglvnd refuses a GLX context while the thread has an EGL one, and the reverse.
    for (size_t i = 0; i < COUNT(backends); i++) {
        if (!context || context->backend != backends[i].backend)
            backends[i].backend->unbind();
    }
    if (context && !context->backend->bind(context))
        return false;
    current = context;
    return true;
}

// Loading again would write to pointers that other threads are calling through. Core and
// compatibility contexts have the same ones.
static bool load_functions(const struct context *context)
{
    static bool loaded[2];
    bool es = context->profile == CONTEXT_ES;
    if (!loaded[es])
        loaded[es] = (es ? gladLoadGLES2 : gladLoadGL)(context->backend->load) != 0;
    return loaded[es] || context_fail("the GL functions could not be loaded", 0);
}

static void destroy(struct context *context)
{
    if (current == context)
        make_current(NULL);
    context->backend->destroy(context);
}

static bool create(struct context *context, const struct context *share)
{
    if (!context->backend->open(context))
        return false;
    const struct context_version *version =
        context->profile == CONTEXT_ES ? es_versions : gl_versions;
    while (version->major &&
           !context->backend->create(context, *version, share ? share->handle : NULL))
        version++;
    if (version->major && make_current(context) && load_functions(context))
        return true;
    destroy(context);
    return false;
}

struct context *context_create(const struct context_desc *desc)
{
    const struct context_desc want = desc ? *desc : (struct context_desc){0};
    struct context *context = malloc(sizeof *context);
    if (!context) {
        context_fail("out of memory", 0);
        return NULL;
    }

    bool created = context_fail("this operating system has no such window system", 0);
    LOCK();
    for (size_t i = 0; i < COUNT(backends) && !created; i++) {
        bool wanted = want.share ? want.share->backend == backends[i].backend
                                 : want.system == CONTEXT_ANY || want.system == backends[i].system;
        *context = (struct context){.backend = backends[i].backend, .profile = want.profile};
        created = wanted && create(context, want.share);
    }
    UNLOCK();

    if (!created) {
        free(context);
        return NULL;
    }
    error[0] = '\0';
    return context;
}

bool context_make_current(struct context *context)
{
    LOCK();
    bool made = make_current(context);
    UNLOCK();
    return made;
}

void context_destroy(struct context *context)
{
    if (!context)
        return;
    LOCK();
    destroy(context);
    UNLOCK();
    free(context);
}

const char *context_system_name(const struct context *context)
{
    for (size_t i = 0; i < COUNT(backends); i++) {
        if (backends[i].backend == context->backend)
            return names[backends[i].system];
    }
    return NULL;
}

bool context_parse_system(const char *name, enum context_system *system)
{
    for (size_t i = 0; i < COUNT(names); i++) {
        if (names[i] && strcmp(name, names[i]) == 0) {
            *system = (enum context_system)i;
            return true;
        }
    }
    return false;
}

GLADloadfunc context_loader(const struct context *context)
{
    return context->backend->load;
}

void context_cl_properties(const struct context *context, intptr_t properties[4])
{
    properties[0] = CL_GL_CONTEXT_KHR;
    properties[1] = (intptr_t)context->handle;
    properties[2] = context->backend->cl_display_property;
    properties[3] = (intptr_t)context->display;
}
