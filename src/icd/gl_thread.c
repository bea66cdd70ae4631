#include "icd/gl_thread.h"

#include "context/backend.h"

#include <signal.h>
#include <stdlib.h>

enum {
    MILLISECOND = 1000000,
    POLL_NS = 10 * MILLISECOND,
    EXIT_WAIT_MS = 2000,
};

struct gl_thread {
    pthread_t id;
    const struct context_backend *backend;
    struct window own; // only the thread changes it; the context is NULL once it is gone
    struct gl gl;

    struct job *first, **last;
    struct job closing; // has `run` once it has been posted
    bool stopping, detached;
    struct gl_thread *next; // among those whose context is open
};

// One that will say when it closes.
struct display {
    const void *handle;
    struct display *next;
};

// One lock guards all lists, so that a late wake-up needs no thread to be alive.
static struct mutex lock;
static struct condition changed;
static unsigned long changes;
static struct gl_thread *threads;
static struct display *displays;

static atomic_bool exiting;
static atomic_uint jobs_running;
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

// Lets a job leave the drivers first. The child of a fork may count one that it does not have.
static void note_exit(void)
{
    exiting = true;
    for (int waited = 0; jobs_running && !self && waited < EXIT_WAIT_MS; waited++)
        clgli_sleep(MILLISECOND);
}

static void initialize(void)
{
    clgli_mutex_init(&lock);
    clgli_condition_init(&changed);
    // The GL and CL drivers have started by now, so this handler runs before theirs.
    atexit(note_exit);
}

static void initialize_once(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, initialize);
}

static void announce(void)
{
    assert(clgli_is_locked(&lock));
    changes++;
    clgli_condition_wake(&changed);
}

void gl_threads_wake(void)
{
    clgli_lock(&lock);
    announce();
    clgli_unlock(&lock);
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
static bool bind_own(void)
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

static void destroy_context(bool has_gl)
{
    clgli_gl_close(&self->gl, has_gl);
    unbind();
    self->backend->destroy(self->own.display, self->own.context);
    self->own.context = NULL;
}

// Replaces the program's context in `own` with one that shares with it. The compatibility profile
// comes first, as it takes every call that the program's context does.
static void open_context(struct job *job, bool has_gl)
{
    (void)job, (void)has_gl;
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
            destroy_context(false);
    }
}

static void open_windowless(struct job *job, bool has_gl)
{
    (void)job, (void)has_gl;
    static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;
    static bool opened_before;
    const struct context_backend *backend = self->backend;
    struct window *own = &self->own;
    const char *failure;
    pthread_mutex_lock(&opening);
    own->display = backend->open_display(&failure);
    // A driver may give just the version that is asked for, so the newest comes first.
    for (int minor = 6; minor >= 3 && own->display && !own->context; minor--)
        own->context = backend->create(
            own->display, &(struct context_spec){.major = 4, .minor = minor, .core = true});
    if (own->context &&
        !(backend->bind(own->display, own->context) && clgli_gl_open(&self->gl) == CLGL_OK))
        destroy_context(false);
    // The driver may have started only now, and its handlers must still run after this one.
    if (!opened_before)
        atexit(note_exit);
    opened_before = true;
    pthread_mutex_unlock(&opening);
}

static void close_context(struct job *job, bool has_gl)
{
    (void)job;
    if (!exiting) {
        destroy_context(has_gl);
        if (self->backend->end_thread)
            self->backend->end_thread();
    }
    clgli_lock(&lock);
    struct gl_thread **link = &threads;
    while (*link != self)
        link = &(*link)->next;
    *link = self->next;
    announce();
    clgli_unlock(&lock);
}

// Lets go of the lock while it asks. Other threads only add to the end of the list.
static struct job *take_due_job(void)
{
    for (struct job **link = &self->first; *link; link = &(*link)->next) {
        struct job *job = *link;
        clgli_unlock(&lock);
        const bool due = !job->is_due || job->is_due(job);
        clgli_lock(&lock);
        if (!due)
            continue;
        *link = job->next;
        if (!*link)
            self->last = link;
        return job;
    }
    return NULL;
}

static void run(struct job *job)
{
    bool *done = job->done;
    clgli_unlock(&lock);
    jobs_running++;
    job->run(job, !job->without_gl && !exiting && bind_own());
    // Under GLX the context stays current, as the program may be using Xlib without locks. Under
    // EGL that would keep eglTerminate from freeing the display.
    if (!self->backend->watch && !exiting)
        unbind();
    jobs_running--;
    clgli_lock(&lock);
    if (done) {
        *done = true;
        announce();
    }
}

static void *work(void *thread)
{
    self = thread;
    clgli_lock(&lock);
    while (self->first || !self->stopping) {
        const unsigned long seen = changes;
        struct job *job = take_due_job();
        if (job)
            run(job);
        else if (seen == changes)
            clgli_condition_wait(&changed, &lock,
                                 self->first && !exiting ? clgli_now() + POLL_NS : UINT64_MAX);
    }
    clgli_unlock(&lock);
    if (self->detached)
        free(self);
    return NULL;
}

static void append(struct gl_thread *thread, struct job *job, bool *done)
{
    job->done = done;
    job->next = NULL;
    *thread->last = job;
    thread->last = &job->next;
    announce();
}

void gl_thread_post(struct gl_thread *thread, struct job *job)
{
    clgli_lock(&lock);
    append(thread, job, NULL);
    clgli_unlock(&lock);
}

void gl_thread_run(struct gl_thread *thread, struct job *job)
{
    // The child of a fork has no thread to wait for, and gets here when it exits.
    if (exiting || self == thread) {
        job->run(job, !exiting && bind_own());
        return;
    }
    bool done = false;
    clgli_lock(&lock);
    append(thread, job, &done);
    while (!done)
        clgli_condition_wait(&changed, &lock, UINT64_MAX);
    job->done = NULL;
    clgli_unlock(&lock);
}

static void begin_closing(struct gl_thread *thread)
{
    if (!thread->closing.run) {
        thread->closing.run = close_context;
        append(thread, &thread->closing, NULL);
    }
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
    if (exiting)
        return;
    clgli_lock(&lock);
    struct display **link = find_display(handle), *display = *link;
    if (display)
        *link = display->next;
    free(display);
    for (struct gl_thread *thread = threads; thread;) {
        if (!thread->backend->watch || thread->own.display != handle || thread == self) {
            thread = thread->next;
            continue;
        }
        begin_closing(thread);
        clgli_condition_wait(&changed, &lock, UINT64_MAX);
        thread = threads;
    }
    clgli_unlock(&lock);
}

bool display_is_open(const struct window *window)
{
    if (!backend_of(window->system)->watch)
        return true;
    clgli_lock(&lock);
    const bool found = *find_display(window->display) != NULL;
    clgli_unlock(&lock);
    return found;
}

// If two threads do this at once, the display calls back twice, and each call takes one record.
bool display_watch(const struct window *window)
{
    initialize_once();
    if (!backend_of(window->system)->load())
        return false;
    if (display_is_open(window))
        return true;
    struct display *display = malloc(sizeof *display);
    if (!display || !backend_of(window->system)->watch(window->display, display_closing)) {
        free(display);
        return false;
    }
    clgli_lock(&lock);
    *display = (struct display){window->display, displays};
    displays = display;
    clgli_unlock(&lock);
    return true;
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

static struct gl_thread *start(struct window own, void (*open)(struct job *, bool))
{
    struct gl_thread *thread = calloc(1, sizeof *thread);
    if (!thread)
        return NULL;
    thread->last = &thread->first;
    thread->backend = backend_of(own.system);
    thread->own = own;
    if (!spawn(thread)) {
        free(thread);
        return NULL;
    }
    clgli_lock(&lock);
    thread->next = threads;
    threads = thread;
    clgli_unlock(&lock);
    gl_thread_run(thread, &(struct job){.run = open, .without_gl = true});
    if (thread->own.context)
        return thread;
    gl_thread_stop(thread);
    return NULL;
}

static struct gl_thread *start_windowless(const struct window_system *system)
{
    return backend_of(system)->load() ? start((struct window){.system = system}, open_windowless)
                                      : NULL;
}

struct gl_thread *gl_thread_start(const struct window *program)
{
    if (exiting)
        return NULL;
    if (program)
        return display_watch(program) ? start(*program, open_context) : NULL;
    initialize_once();
    clgli_library_load(clgli_egl.symbols->libraries[0]);
    struct gl_thread *thread = start_windowless(&clgli_egl);
    // NVIDIA 580's EGL has given no context to a program that uses GLX. Only such a program has
    // GLX loaded, so no other opens a display here.
    return thread ? thread : start_windowless(&clgli_glx);
}

void gl_thread_stop(struct gl_thread *thread)
{
    if (!thread)
        return;
    clgli_lock(&lock);
    begin_closing(thread);
    thread->stopping = true;
    thread->detached = thread == self;
    announce();
    clgli_unlock(&lock);
    if (thread == self) {
        pthread_detach(thread->id);
    } else {
        pthread_join(thread->id, NULL);
        free(thread);
    }
}
