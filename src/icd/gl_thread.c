#include "icd/gl_thread.h"

#include "context/backend.h"

#include <signal.h>
#include <stdlib.h>

struct gl_thread {
    pthread_t id;
    pthread_mutex_t lock; // guards the jobs and `stopping`
    pthread_cond_t changed;
    struct job *first, **last;
    bool stopping;

    const struct context_backend *backend;
    struct window own; // only the thread uses it; the context is NULL once it is gone
    struct gl gl;

    struct display *display;
    struct gl_thread *next;
};

// A display that will say when it closes, and the threads that have a context on it.
struct display {
    const void *handle;
    struct gl_thread *threads;
    struct display *next;
};

static pthread_mutex_t displays_lock = PTHREAD_MUTEX_INITIALIZER;
static struct display *displays;
static atomic_bool exiting;
static _Thread_local struct gl_thread *self;

bool on_gl_thread(void)
{
    return self != NULL;
}

bool process_is_exiting(void)
{
    return exiting;
}

const struct gl *gl_thread_gl(const struct gl_thread *thread)
{
    return &thread->gl;
}

static void note_exit(void)
{
    exiting = true;
}

// The GL and CL drivers have started by now, so this handler runs before theirs.
static void watch_exit(void)
{
    atexit(note_exit);
}

static bool is_bound(void)
{
    return self->own.context && clgli_window_current(self->own.system).context == self->own.context;
}

static void unbind(void)
{
    if (is_bound())
        self->backend->bind(self->own.display, NULL);
}

// eglTerminate frees the context without notice, and an unrelated one may get its handle.
static bool bind(void)
{
    if (!self->own.context || is_bound())
        return self->own.context != NULL;
    if (!self->backend->bind(self->own.display, self->own.context) ||
        !clgli_gl_current(&self->gl)) {
        unbind();
        self->own.context = NULL;
    }
    return self->own.context != NULL;
}

static void close_context(struct job *job, bool has_gl)
{
    (void)job;
    clgli_gl_close(&self->gl, has_gl);
    unbind();
    self->backend->destroy(self->own.display, self->own.context);
    self->own.context = NULL;
}

// Replaces the program's context in `own` with one that shares with it. The compatibility profile
// comes first, as it takes every call that the program's context does.
static void open_context(struct job *job, bool has_gl)
{
    (void)has_gl;
    const struct context_backend *backend = self->backend;
    struct window *own = &self->own;
    struct context_spec spec = {.share = own->context};
    own->context = NULL;
    if (!backend->query(own->display, spec.share, &spec.es))
        return;
    for (int attempt = 0; attempt < 2 * VARIANT_COUNT && !own->context; attempt++) {
        spec.core = attempt % 2;
        spec.variant = (enum context_variant)(attempt / 2);
        spec.major = spec.es || spec.core ? 3 : 0;
        spec.minor = spec.es ? 1 : spec.major;
        own->context = backend->create(own->display, &spec);
        if (own->context &&
            !(backend->bind(own->display, own->context) && clgli_gl_open(&self->gl) == CLGL_OK))
            close_context(job, false);
    }
}

static void run(struct job *job)
{
    job->run(job, !job->without_gl && !exiting && bind());
    // Under GLX the context stays current, as the program may be using Xlib without locks. Under
    // EGL that would keep eglTerminate from freeing the display.
    if (!self->backend->watch && !exiting)
        unbind();
}

static void *work(void *thread)
{
    self = thread;
    pthread_mutex_lock(&self->lock);
    while (self->first || !self->stopping) {
        struct job *job = self->first;
        if (!job) {
            pthread_cond_wait(&self->changed, &self->lock);
            continue;
        }
        self->first = job->next;
        if (!self->first)
            self->last = &self->first;
        bool *done = job->done;
        pthread_mutex_unlock(&self->lock);
        run(job);
        pthread_mutex_lock(&self->lock);
        if (done) {
            *done = true;
            pthread_cond_broadcast(&self->changed);
        }
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

static void submit(struct gl_thread *thread, struct job *job, bool wait)
{
    bool done = false;
    job->done = wait ? &done : NULL;
    job->next = NULL;
    pthread_mutex_lock(&thread->lock);
    *thread->last = job;
    thread->last = &job->next;
    pthread_cond_broadcast(&thread->changed);
    if (wait) {
        while (!done)
            pthread_cond_wait(&thread->changed, &thread->lock);
        job->done = NULL;
    }
    pthread_mutex_unlock(&thread->lock);
}

void gl_thread_run(struct gl_thread *thread, struct job *job)
{
    // The child of a fork has no thread to wait for, and gets here when it exits.
    if (exiting)
        job->run(job, false);
    else if (self == thread)
        job->run(job, bind());
    else
        submit(thread, job, true);
}

void gl_thread_post(struct gl_thread *thread, struct job *job)
{
    submit(thread, job, false);
}

static struct display **find_display(const void *handle)
{
    struct display **link = &displays;
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    return link;
}

static void display_closing(const void *handle)
{
    pthread_mutex_lock(&displays_lock);
    struct display **link = find_display(handle), *display = *link;
    if (display) {
        for (struct gl_thread *thread = display->threads; thread; thread = thread->next) {
            if (!exiting)
                submit(thread, &(struct job){.run = close_context}, true);
            thread->display = NULL;
        }
        *link = display->next;
        free(display);
    }
    pthread_mutex_unlock(&displays_lock);
}

static bool join_display(struct gl_thread *thread, void *handle)
{
    if (!thread->backend->watch)
        return true;
    pthread_mutex_lock(&displays_lock);
    struct display **link = find_display(handle);
    if (!*link && thread->backend->watch(handle, display_closing))
        *link = calloc(1, sizeof **link);
    struct display *display = *link;
    if (display) {
        display->handle = handle;
        thread->display = display;
        thread->next = display->threads;
        display->threads = thread;
    }
    pthread_mutex_unlock(&displays_lock);
    return display != NULL;
}

// The program's signals must go to its own threads.
static bool spawn(struct gl_thread *thread)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool started = pthread_create(&thread->id, NULL, work, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static void free_thread(struct gl_thread *thread)
{
    pthread_cond_destroy(&thread->changed);
    pthread_mutex_destroy(&thread->lock);
    free(thread);
}

struct gl_thread *gl_thread_start(const struct window *program)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_exit);
    const struct context_backend *backend = backend_of(program->system);
    struct gl_thread *thread = exiting || !backend->load() ? NULL : calloc(1, sizeof *thread);
    if (!thread)
        return NULL;
    pthread_mutex_init(&thread->lock, NULL);
    pthread_cond_init(&thread->changed, NULL);
    thread->last = &thread->first;
    thread->backend = backend;
    thread->own = *program;
    if (!spawn(thread)) {
        free_thread(thread);
        return NULL;
    }
    submit(thread, &(struct job){.run = open_context, .without_gl = true}, true);
    if (thread->own.context && join_display(thread, program->display))
        return thread;
    gl_thread_stop(thread);
    return NULL;
}

void gl_thread_stop(struct gl_thread *thread)
{
    if (!thread)
        return;
    assert(self != thread);
    pthread_mutex_lock(&displays_lock);
    submit(thread, &(struct job){.run = close_context}, true);
    if (thread->display) {
        struct gl_thread **link = &thread->display->threads;
        while (*link != thread)
            link = &(*link)->next;
        *link = thread->next;
    }
    pthread_mutex_unlock(&displays_lock);

    pthread_mutex_lock(&thread->lock);
    thread->stopping = true;
    pthread_cond_broadcast(&thread->changed);
    pthread_mutex_unlock(&thread->lock);
    pthread_join(thread->id, NULL);
    free_thread(thread);
}
