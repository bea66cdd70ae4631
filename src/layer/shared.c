#include "layer/shared.h"

#include "driver/gl/describe.h"
#include "layer/chores.h"
#include "layer/gl_access.h"

#include <stdlib.h>
#include <string.h>

static struct registry objects;

// Any buffer may be made into an image, but on `external` that takes a third copy of it. The
// largest go without.
static const size_t max_imaged = (size_t)64 << 20;

static const void *key_of(const struct context *context, struct gl_object gl)
{
    uint64_t where = (uint64_t)(gl.target ^ gl.type) << 8 ^ (uint32_t)gl.level;
    return (const void *)((uintptr_t)context ^ (uintptr_t)((uint64_t)gl.name << 32 ^ where) ^
                          gl.name);
}

static struct shape shape_of(struct gl_object gl)
{
    if (gl.type == CL_GL_OBJECT_RENDERBUFFER)
        return (struct shape){.kind = CLGL_RENDERBUFFER, .target = GL_RENDERBUFFER};
    return (struct shape){
        .kind = gl.target ? CLGL_TEXTURE : CLGL_BUFFER, .target = gl.target, .level = gl.level};
}

static clgl_status wrap(const struct context *context, struct gl_object gl, clgl_object **object)
{
    struct shape shape = shape_of(gl);
    clgl_object_desc desc = {
        .kind = shape.kind, .gl_name = gl.name, .target = gl.target, .level = gl.level};
    if (shape.kind == CLGL_BUFFER && clgli_describe(gl_of(context), gl.name, &shape) == CLGL_OK)
        desc.flags = shape.size <= max_imaged ? CLGL_BUFFER_IMAGES : CLGL_SUB_BUFFERS;
    return clgl_create_object(context->bridge, &desc, object);
}

bool shared_allows_images(const struct shared *shared)
{
    if (shared->gl.type != CL_GL_OBJECT_BUFFER || clgl_size(shared->object) <= max_imaged ||
        clgl_object_route(shared->object) != CLGL_ROUTE_EXTERNAL)
        return true;
    context_lock(shared->context);
    context_report(shared->context,
                   "GL buffer %u is over %zu MiB, so CL has it in imported memory, of which no "
                   "image can be made; set CLGL_LAYER_ROUTE=copy, or share a buffer texture",
                   shared->gl.name, max_imaged >> 20);
    context_unlock(shared->context);
    return false;
}

static bool is_past_last_level(const struct context *context, struct gl_object gl)
{
    struct shape base = shape_of(gl);
    base.level = 0;
    if (clgli_describe(gl_of(context), gl.name, &base) != CLGL_OK)
        return false;
    const uint32_t sizes = base.width |
                           (gl.type == CL_GL_OBJECT_TEXTURE1D_ARRAY ? 0 : base.height) |
                           (gl.type == CL_GL_OBJECT_TEXTURE3D ? base.depth : 0);
    return sizes >> gl.level == 0;
}

static bool is_multisampled(const struct gl *gl, GLuint renderbuffer)
{
    GLint samples = 0;
    const GLuint bound = gl_saved(gl, GL_RENDERBUFFER_BINDING, gl->fn.IsRenderbuffer);
    gl->fn.BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    gl->fn.GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_SAMPLES, &samples);
    gl->fn.BindRenderbuffer(GL_RENDERBUFFER, bound);
    return samples > 0;
}

// The specification tells apart some failures that are one to the library.
static cl_int wrap_failed(struct context *context, struct gl_object gl, clgl_status status)
{
    cl_int error = library_failed(context, status);
    if (status == CLGL_ERROR_GL_VERSION) // a target that is not shared under ES
        return CL_INVALID_VALUE;
    if ((error == CL_INVALID_GL_OBJECT || error == CL_INVALID_VALUE) && gl.level > 0)
        return is_past_last_level(context, gl) ? CL_INVALID_MIP_LEVEL : CL_INVALID_GL_OBJECT;
    if (error == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR && gl.type == CL_GL_OBJECT_RENDERBUFFER &&
        is_multisampled(gl_of(context), gl.name))
        return CL_INVALID_OPERATION;
    return error;
}

// Under the registry's lock.
static void unlist(struct shared *shared)
{
    if (shared && shared->is_listed) {
        registry_remove(&objects, &shared->entry);
        shared->is_listed = false;
    }
}

struct opening {
    struct gl_object gl;
    struct shared *shared;
};

// A listed object cannot be freed here, as that takes the context's lock.
static struct shared *share_again(struct context *context, struct gl_object gl)
{
    const void *key = key_of(context, gl);
    registry_lock();
    struct shared *shared = registry_find(&objects, key);
    bool same = shared && shared->context == context && memcmp(&shared->gl, &gl, sizeof gl) == 0;
    registry_unlock();
    same = same && clgli_embed_check_fresh(shared->object) == CLGL_OK;

    registry_lock();
    same = same && shared->is_listed;
    if (same)
        shared->entry.references++;
    else
        unlist(registry_find(&objects, key));
    registry_unlock();
    return same ? shared : NULL;
}

static cl_int open_work(struct context *context, void *argument)
{
    struct opening *opening = argument;
    struct gl_object gl = opening->gl;
    opening->shared = share_again(context, gl);
    if (opening->shared)
        return CL_SUCCESS;

    struct shared *shared = calloc(1, sizeof *shared);
    if (!shared)
        return CL_OUT_OF_HOST_MEMORY;
    clgl_status status = wrap(context, gl, &shared->object);
    if (status != CLGL_OK) {
        free(shared);
        return wrap_failed(context, gl, status);
    }
    LAYER_LOG("GL object %u is on %s/%s", gl.name,
              clgl_route_name(clgl_object_route(shared->object)),
              clgl_sync_name(clgl_object_sync(shared->object, CLGL_TO_CL)));
    shared->context = context;
    shared->gl = gl;
    context_hold(context);
    registry_lock();
    registry_add(&objects, &shared->entry, key_of(context, gl));
    shared->is_listed = true;
    registry_unlock();
    opening->shared = shared;
    return CL_SUCCESS;
}

cl_int shared_open(struct context *context, struct gl_object gl, struct shared **shared)
{
    struct opening opening = {.gl = gl};
    settle(NULL);
    context_lock(context);
    cl_int error = with_gl(context, open_work, &opening);
    context_unlock(context);
    *shared = opening.shared;
    return error;
}

void shared_hold(struct shared *shared)
{
    registry_lock();
    shared->entry.references++;
    registry_unlock();
}

static cl_int destroy_work(struct context *context, void *argument)
{
    (void)context;
    struct shared *shared = argument;
    clgl_destroy_object(shared->object);
    shared->object = NULL;
    return CL_SUCCESS;
}

static void destroy(struct shared *shared, bool queue_has_passed)
{
    struct context *context = shared->context;
    context_lock(context);
    if (queue_has_passed)
        clgli_embed_forget_queue(shared->object);
    with_gl(context, destroy_work, shared);
    clgl_destroy_object(shared->object); // if GL is gone
    context->message[0] = '\0';
    context_unlock(context);
    if (shared->queue)
        next.clReleaseCommandQueue(shared->queue);
    free(shared);
    context_drop(context);
}

static void destroy_chore(const struct chore *chore)
{
    destroy(chore->shared, chore->after != NULL);
}

void shared_drop(struct shared *shared)
{
    registry_lock();
    bool last = --shared->entry.references == 0;
    if (last)
        unlist(shared);
    registry_unlock();
    if (!last)
        return;

    // Destroying waits for the queue.
    bool may_be_gated = shared->queue && atomic_load(&shared->context->gates) > 0;
    if (may_block() && !may_be_gated) {
        destroy(shared, false);
        return;
    }
    struct chore chore = {.run = destroy_chore, .context = shared->context, .shared = shared};
    if (shared->queue && !process_is_exiting())
        mark_queue(shared->queue, 0, NULL, &chore.after);
    postpone(chore);
    if (chore.after)
        next.clReleaseEvent(chore.after);
}
