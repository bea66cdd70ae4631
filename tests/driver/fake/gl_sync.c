// GL's command stream: barriers, flushes and fences.
#include "gl.h"

static int lane(void)
{
    return gl->index * LANES_PER_CONTEXT;
}

struct command gl_submit(void)
{
    struct command command = {.side = SIDE_GL, .clock = gl->clock};
    order_submit(&command, lane());
    gl->clock = command.clock;
    return command;
}

void gl_flush(void)
{
    gl->flushed = gl->clock.lanes[lane()];
}

void gl_host_waits(const struct command *command)
{
    sequence_call();
    count_host_wait();
    gl_flush();
    order_host_learns(&command->clock);
}

struct span gl_touch(const struct command *command, struct gl_object *object, size_t offset,
                     size_t size, enum touch touch, enum use use)
{
    if (!object || !gl_valid(offset + size <= object->span.size, "the range has no storage") ||
        !gl_valid(!object->map_access || object->map_access & GL_MAP_PERSISTENT_BIT,
                  "the buffer is mapped"))
        return (struct span){0};
    struct span span = span_part(object->span, offset, size);
    gl->last_work = command->stamp;
    if (touch != TOUCH_READ) {
        object->last_write = command->stamp;
        object->host_copy = NULL;
    }
    order_touch(command, span, touch, use);
    return span;
}

static void glMemoryBarrier(GLbitfield bits)
{
    static const GLbitfield needed[USES] = {
        [USE_BY_CL] = GL_ALL_BARRIER_BITS,
        [USE_MAPPED] = GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT,
        [USE_BUFFER_UPDATE] = GL_BUFFER_UPDATE_BARRIER_BIT,
        [USE_TEXTURE_UPDATE] = GL_TEXTURE_UPDATE_BARRIER_BIT,
        [USE_PIXEL_BUFFER] = GL_PIXEL_BUFFER_BARRIER_BIT,
        [USE_FRAMEBUFFER] = GL_FRAMEBUFFER_BARRIER_BIT,
        [USE_STORAGE] = GL_SHADER_STORAGE_BARRIER_BIT,
    };
    if (!gl_call(__func__) || !gl_needs(42, "GL_ARB_shader_image_load_store"))
        return;
    sequence_call();
    if (bits & GL_BUFFER_UPDATE_BARRIER_BIT)
        gl_end_resident_host_copies();
    for (int use = 0; use < USES; use++)
        if ((bits & needed[use]) == needed[use])
            gl->clock.lanes[lane() + 1 + use] = gl->clock.lanes[lane()];
}

static void glFlush(void)
{
    if (!gl_call(__func__))
        return;
    sequence_call();
    gl_flush();
}

static void glFinish(void)
{
    if (!gl_call(__func__))
        return;
    struct command command = gl_submit();
    gl_host_waits(&command);
}

static struct fence *glFenceSync(GLenum condition, GLbitfield flags)
{
    if (gl_call_fails(__func__) ||
        !gl_valid(condition == GL_SYNC_GPU_COMMANDS_COMPLETE && !flags, "an argument is wrong"))
        return NULL;
    sequence_call();
    struct fence *fence = handle_new(LIVE_GL_SYNC, sizeof *fence);
    fence->command = gl_submit();
    fence->context = gl;
    return fence;
}

bool fence_is_flushed(const struct fence *fence)
{
    return !fence->context || fence->context->flushed >= fence->command.stamp.tick;
}

static GLenum glClientWaitSync(struct fence *fence, GLbitfield flags, GLuint64 timeout)
{
    if (gl_call_fails(__func__) || !handle_check(fence, LIVE_GL_SYNC))
        return GL_WAIT_FAILED;
    if (order_host_knows(fence->command.stamp))
        return GL_ALREADY_SIGNALED;
    if (flags & GL_SYNC_FLUSH_COMMANDS_BIT && fence->context == gl)
        gl_flush();
    if (!timeout && !poll_succeeds(&fence->polls, false))
        return GL_TIMEOUT_EXPIRED;
    if (timeout) {
        sequence_call();
        count_host_wait();
    }
    require(fence_is_flushed(fence), "waits for ever: the fence has not been flushed");
    order_host_learns(&fence->command.clock);
    return timeout ? GL_CONDITION_SATISFIED : GL_ALREADY_SIGNALED;
}

static void glWaitSync(struct fence *fence, GLbitfield flags, GLuint64 timeout)
{
    if (!gl_call(__func__) || !handle_check(fence, LIVE_GL_SYNC) ||
        !gl_valid(!flags && timeout == GL_TIMEOUT_IGNORED, "it takes no flags and no timeout"))
        return;
    sequence_call();
    require(fence->context == gl || fence_is_flushed(fence), "the fence has not been flushed");
    clock_join(&gl->clock, &fence->command.clock);
}

static void glDeleteSync(struct fence *fence)
{
    if (!gl_call(__func__) || !fence || !handle_check(fence, LIVE_GL_SYNC))
        return;
    // AMD's events keep the raw GLsync.
    require(order_host_knows(fence->acquire), "comes before the acquire has completed");
    handle_release(fence);
}

const struct entry gl_sync_entries[] = {
    ENTRY(glMemoryBarrier),  ENTRY(glFlush),    ENTRY(glFinish),     ENTRY(glFenceSync),
    ENTRY(glClientWaitSync), ENTRY(glWaitSync), ENTRY(glDeleteSync), {0},
};
