#include "gl_thread.h"

#include "gl_calls.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

struct gl_thread {
    pthread_t id;
    pthread_mutex_t lock; // guards the jobs and `stopping`
    pthread_cond_t changed;
    struct job *first, **last;
    bool stopping;

    // Only the thread itself uses these.
    struct gl_name own; // the context is NULL once it is gone
    bool is_current;
    struct gl_calls gl;
    GLfloat stamp;

    struct display *display;
    struct gl_thread *next;
};

// A display that will say when it closes, and the threads that have a context on it.
struct display {
    const void *handle;
    struct gl_thread *threads;
    struct display *next;
};

struct thread_job {
    struct job job;
    struct gl_thread *thread;
    const struct gl_name *program;
    bool succeeded;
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
    return atomic_load(&exiting);
}

static void note_exit(void)
{
    atomic_store(&exiting, true);
}

// The GL and CL drivers have started by now, so this handler runs before theirs.
static void watch_exit(void)
{
    atexit(note_exit);
}

static void leave(struct gl_thread *thread)
{
    if (thread->is_current)
        thread->own.system->make_none_current(&thread->own);
    thread->is_current = false;
}

// eglTerminate frees the context without a word, and a new one may get its handle. The stamp, in
// state that nothing else here touches, tells them apart.
static bool enter(struct gl_thread *thread)
{
    if (thread->is_current || !thread->own.context)
        return thread->is_current;
    GLfloat color[4] = {0};
    thread->is_current = thread->own.system->make_current(&thread->own);
    if (thread->is_current)
        thread->gl.GetFloatv(GL_BLEND_COLOR, color);
    if (color[0] != thread->stamp) {
        leave(thread);
        thread->own.context = NULL;
    }
    return thread->is_current;
}

static void close_context(struct gl_thread *thread)
{
    leave(thread);
    if (thread->own.context)
        thread->own.system->destroy(&thread->own);
    thread->own.context = NULL;
}

static bool try_context(struct gl_thread *thread, const struct gl_name *program, bool core,
                        enum gl_variant variant)
{
    thread->own = *program;
    thread->own.context = program->system->create(program, core, variant);
    if (!thread->own.context)
        return false;
    thread->is_current = program->system->make_current(&thread->own);
    if (thread->is_current && gl_version_suffices(gl_version(&thread->gl))) {
        thread->gl.BlendColor(thread->stamp, 0, 0, 0);
        return true;
    }
    close_context(thread);
    return false;
}

// The compatibility profile comes first, as it takes every call that the program's context does.
static void open_job(struct job *job, bool has_gl)
{
    (void)has_gl;
    struct thread_job *open = (struct thread_job *)job;
    for (int attempt = 0; attempt < 2 * VARIANT_COUNT && !open->succeeded; attempt++)
        open->succeeded = try_context(open->thread, open->program, attempt % 2 == 1,
                                      (enum gl_variant)(attempt / 2));
}

static void close_job(struct job *job, bool has_gl)
{
    (void)has_gl;
    close_context(((struct thread_job *)job)->thread);
}

static void run_close_job(struct gl_thread *thread)
{
    struct thread_job close = {.job.run = close_job, .thread = thread};
    gl_thread_run(thread, &close.job);
}

static void *work(void *argument)
{
    struct gl_thread *thread = self = argument;
    pthread_mutex_lock(&thread->lock);
    while (thread->first || !thread->stopping) {
        struct job *job = thread->first;
        if (!job) {
            pthread_cond_wait(&thread->changed, &thread->lock);
            continue;
        }
        thread->first = job->next;
        if (!thread->first)
            thread->last = &thread->first;
        bool *done = job->done;
        pthread_mutex_unlock(&thread->lock);

        job->run(job, !job->without_gl && !process_is_exiting() && enter(thread));
        // Under GLX the context stays current, as the program may be using Xlib without locks.
        // Under EGL that would keep eglTerminate from freeing the display.
        if (thread->is_current && !thread->own.system->watch)
            leave(thread);

        pthread_mutex_lock(&thread->lock);
        if (done) {
            *done = true;
            pthread_cond_broadcast(&thread->changed);
        }
    }
    pthread_mutex_unlock(&thread->lock);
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
    if (process_is_exiting())
        job->run(job, false);
    else if (self == thread)
        job->run(job, thread->is_current);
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
            if (!process_is_exiting())
                run_close_job(thread);
            thread->display = NULL;
        }
        *link = display->next;
        free(display);
    }
    pthread_mutex_unlock(&displays_lock);
}

static bool join_display(struct gl_thread *thread, const struct gl_name *gl)
{
    if (!gl->system->watch)
        return true;
    pthread_mutex_lock(&displays_lock);
    struct display **link = find_display(gl->display);
    if (!*link && gl->system->watch(gl->display, display_closing))
        *link = calloc(1, sizeof **link);
    struct display *display = *link;
    if (display) {
        display->handle = gl->display;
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
    bool started = pthread_create(&thread->id, NULL, work, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static void free_thread(struct gl_thread *thread)
{
    pthread_cond_destroy(&thread->changed);
    pthread_mutex_destroy(&thread->lock);
    free(thread);
}

struct gl_thread *gl_thread_start(const struct gl_name *gl)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_uint serial;
    pthread_once(&once, watch_exit);
    struct gl_thread *thread = process_is_exiting() ? NULL : calloc(1, sizeof *thread);
    if (!thread)
        return NULL;
    pthread_mutex_init(&thread->lock, NULL);
    pthread_cond_init(&thread->changed, NULL);
    thread->last = &thread->first;
    thread->stamp = (GLfloat)(atomic_fetch_add(&serial, 1) % 0xFFFF + 1) / 0x10000;
    if (!gl_calls_load(&thread->gl, gl->system) || !spawn(thread)) {
        free_thread(thread);
        return NULL;
    }
    struct thread_job open = {.job.run = open_job, .thread = thread, .program = gl};
    gl_thread_run(thread, &open.job);
    if (open.succeeded && join_display(thread, gl))
        return thread;
    gl_thread_stop(thread);
    return NULL;
}

void gl_thread_stop(struct gl_thread *thread)
{
    if (!thread)
        return;
    pthread_mutex_lock(&displays_lock);
    run_close_job(thread);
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
