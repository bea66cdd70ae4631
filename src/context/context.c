#include "context/context.h"

#include "base/util.h"
#include "context/backend.h"

#include <CL/cl_gl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct context {
    enum context_system system;
    struct window window;
};

static const char *const names[] = {
    [CONTEXT_EGL] = "egl",
    [CONTEXT_GLX] = "glx",
    [CONTEXT_WGL] = "wgl",
};

// In the order that CONTEXT_ANY tries them.
static const struct context systems[] = {
#ifdef _WIN32
    {CONTEXT_WGL, {.system = &clgli_wgl}},
#else
    {CONTEXT_GLX, {.system = &clgli_glx}},
    {CONTEXT_EGL, {.system = &clgli_egl}},
#endif
};

// A driver may give just the version that is asked for, so the newest comes first.
static const int gl_versions[] = {46, 45, 44, 43, 42, 41, 40, 33, 0};
static const int es_versions[] = {32, 31, 0};

static _Thread_local char error[160];

// Not the process's lock, which finding a window system's functions takes.
static struct mutex mutex;

static void lock(void)
{
    static bool is_ready;
    clgli_lock_process();
    if (!is_ready)
        clgli_mutex_init(&mutex);
    is_ready = true;
    clgli_unlock_process();
    clgli_lock(&mutex);
}

static bool fail(const char *text)
{
    snprintf(error, sizeof error, "%s", text);
    return false;
}

static bool fail_in(const struct window_system *system, const char *text)
{
    snprintf(error, sizeof error, "%s %s (error 0x%lx)", system->name, text,
             backend_of(system)->error());
    return false;
}

const char *context_error(void)
{
    return error;
}

static bool make_current(const struct window *window)
{
    // libglvnd refuses a GLX context while the thread has an EGL one, and the reverse.
    struct window old;
    if (clgli_window_find(&old) && (!window || old.system != window->system))
        backend_of(old.system)->bind(old.display, NULL);
    return !window || backend_of(window->system)->bind(window->display, window->context) ||
           fail_in(window->system, "cannot make the context current");
}

static void destroy(const struct window *window)
{
    if (window->context && clgli_window_current(window->system).context == window->context)
        make_current(NULL);
    backend_of(window->system)->destroy(window->display, window->context);
}

static GLADapiproc load(const char *name)
{
    struct window window;
    return clgli_window_find(&window) ? clgli_window_function(window.system, name) : NULL;
}

// Loading again would write to pointers that other threads are calling through. Core and
// compatibility contexts have the same ones.
static bool load_functions(bool es)
{
    static bool loaded[2];
    if (!loaded[es])
        loaded[es] = (es ? gladLoadGLES2 : gladLoadGL)(load) != 0;
    return loaded[es] || fail("the GL functions could not be loaded");
}

static bool create(struct window *window, const struct context_desc *desc)
{
    const struct context_backend *backend = backend_of(window->system);
    for (const char *const *name = window->system->symbols->libraries; *name; name++)
        if (clgli_library_load(*name))
            break;
    const char *failure =
        "the window system's libraries cannot be loaded; is a GL driver installed?";
    window->display = backend->load() ? backend->open_display(&failure) : NULL;
    if (!window->display)
        return fail(failure);

    struct context_spec spec = {.es = desc->profile == CONTEXT_ES,
                                .core = desc->profile == CONTEXT_CORE,
                                .share = desc->share ? desc->share->window.context : NULL};
    for (const int *version = spec.es ? es_versions : gl_versions; *version && !window->context;
         version++) {
        spec.major = *version / 10;
        spec.minor = *version % 10;
        window->context = backend->create(window->display, &spec);
    }
    if (!window->context)
        fail_in(window->system, "has no GL 3.3 or ES 3.1 context of this profile");
    else if (make_current(window) && load_functions(spec.es))
        return true;
    destroy(window);
    return false;
}

struct context *context_create(const struct context_desc *desc)
{
    const struct context_desc want = desc ? *desc : (struct context_desc){0};
    const enum context_system system = want.share ? want.share->system : want.system;
    struct context *context = malloc(sizeof *context);
    bool created =
        fail(context ? "this operating system has no such window system" : "out of memory");
    lock();
    for (size_t i = 0; i < COUNT(systems) && context && !created; i++) {
        *context = systems[i];
        created =
            (system == CONTEXT_ANY || system == context->system) && create(&context->window, &want);
    }
    clgli_unlock(&mutex);
    if (!created) {
        free(context);
        return NULL;
    }
    error[0] = '\0';
    return context;
}

bool context_make_current(struct context *context)
{
    lock();
    const bool made = make_current(context ? &context->window : NULL);
    clgli_unlock(&mutex);
    return made;
}

void context_destroy(struct context *context)
{
    if (!context)
        return;
    lock();
    destroy(&context->window);
    clgli_unlock(&mutex);
    free(context);
}

const char *context_system_name(const struct context *context)
{
    return names[context->system];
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
    (void)context;
    return load;
}

void context_cl_properties(const struct context *context, intptr_t properties[4])
{
    properties[0] = CL_GL_CONTEXT_KHR;
    properties[1] = (intptr_t)context->window.context;
    properties[2] = context->window.system->cl_property;
    properties[3] = (intptr_t)context->window.display;
}
