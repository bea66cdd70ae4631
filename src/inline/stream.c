#include "inline/stream.h"

#include "icd/gl_thread.h"
#include "inline/gl_limits.h"

#include <stdlib.h>

// A fence and its flush cost about 10 us.
static const uint64_t rare_fence_ns = 1000000;
// After a reset, a context that did not ask to be told may never signal its fences.
static const uint64_t hang_ns = 600 * 1000000000ULL;

struct milestone {
    GLsync fence;
    uint64_t work;
    unsigned holds; // the stream's, and one for each thread that waits
    struct milestone *next;
};

// As stream_gl last found it. libglvnd makes a system call each time that it is asked.
static _Thread_local void *context_here;

const struct gl *stream_gl(const struct stream *stream)
{
    const struct gl *gl = &stream->gl;
    void *context = gl->mark ? gl->window.system->fn.get_context() : NULL;
    if (!context || (stream->one_thread && context != stream->window.context))
        return NULL;
    // An older context would answer the later questions with errors.
    if (context != stream->current && !is_recent_gl((const char *)gl->fn.GetString(GL_VERSION)))
        return NULL;
    context_here = context;
    return clgli_gl_takes_commands(gl) ? gl : NULL;
}

void stream_follow(struct stream *stream)
{
    if (context_here == stream->current)
        return;
    assert(stream->fenced == stream->issued);
    if (stream->newest)
        stream->gl.fn.WaitSync(stream->newest->fence, 0, GL_TIMEOUT_IGNORED);
    stream->current = context_here;
    if (!on_gl_thread())
        stream->latest = context_here;
}

void stream_begin(struct stream *stream)
{
    stream_follow(stream);
    stream->issued++;
}

static void drop(struct milestone *milestone, const struct gl *gl)
{
    if (--milestone->holds > 0)
        return;
    if (gl)
        gl->fn.DeleteSync(milestone->fence);
    free(milestone);
}

static void pass_oldest(struct stream *stream, const struct gl *gl)
{
    struct milestone *passed = stream->oldest;
    stream->done = passed->work;
    stream->progress_time = 0;
    stream->oldest = passed->next;
    if (!stream->oldest)
        stream->newest = NULL;
    drop(passed, gl);
}

void stream_abandon(struct stream *stream, const struct gl *gl)
{
    while (stream->oldest)
        pass_oldest(stream, gl);
    stream->done = stream->fenced = stream->issued;
}

void stream_fence(struct stream *stream)
{
    if (stream->fenced == stream->issued)
        return;
    stream->fenced = stream->issued;
    struct milestone *milestone = malloc(sizeof *milestone);
    GLsync fence = milestone ? gl_fence(&stream->gl) : NULL;
    if (!fence) {
        free(milestone);
        clgli_gl_finish(&stream->gl);
        stream_abandon(stream, &stream->gl);
        return;
    }
    *milestone = (struct milestone){fence, stream->issued, 1, NULL};
    *(stream->newest ? &stream->newest->next : &stream->oldest) = milestone;
    stream->newest = milestone;
}

void stream_leave(struct stream *stream)
{
    if (stream->one_thread && stream->fenced != stream->issued) {
        if (clgli_now() - stream->fence_time < rare_fence_ns)
            return;
        stream_fence(stream);
        stream->fence_time = clgli_now();
    }
    stream_fence(stream);
}

void stream_poll(struct stream *stream)
{
    while (stream->oldest) {
        GLint status = GL_UNSIGNALED;
        stream->gl.fn.GetSynciv(stream->oldest->fence, GL_SYNC_STATUS, 1, NULL, &status);
        if (status != GL_SIGNALED)
            return;
        pass_oldest(stream, &stream->gl);
    }
}

bool stream_await(struct stream *stream, struct mutex *lock, uint64_t nanoseconds)
{
    const struct gl *gl = &stream->gl;
    stream_fence(stream);
    struct milestone *milestone = stream->oldest;
    if (!milestone)
        return true;
    if (!stream->progress_time)
        stream->progress_time = clgli_now();
    milestone->holds++;
    if (lock)
        clgli_unlock(lock);
    const GLenum result = gl->fn.ClientWaitSync(milestone->fence, 0, nanoseconds);
    if (lock)
        clgli_lock(lock);
    const bool is_oldest = milestone == stream->oldest;
    if (is_oldest)
        milestone->holds--;
    else
        drop(milestone, gl);

    // The fences of a context that is lost count as passed.
    if (!clgli_gl_takes_commands(gl))
        return false;
    if (!is_oldest)
        return true;
    if (result == GL_ALREADY_SIGNALED || result == GL_CONDITION_SATISFIED) {
        pass_oldest(stream, gl);
        return true;
    }
    return result == GL_TIMEOUT_EXPIRED && clgli_now() - stream->progress_time < hang_ns;
}
