#include "shared.h"

#include "chores.h"
#include "core.h"
#include "gl_access.h"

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

static clgl_status wrap(const struct context *context, struct gl_object gl, uint32_t flags,
                        clgl_object **object)
{
    clgl_object_desc desc = {
        .kind = CLGL_TEXTURE, .gl_name = gl.name, .target = gl.target, .level = gl.level};
    if (gl.type == CL_GL_OBJECT_RENDERBUFFER)
        desc.kind = CLGL_RENDERBUFFER;
    if (gl.type == CL_GL_OBJECT_BUFFER)
        desc.kind = CLGL_BUFFER;
    desc.flags = flags;
    return clgl_create_object(context->bridge, &desc, object);
}

static clgl_status wrap_for_cl(const struct context *context, struct gl_object gl,
                               clgl_object **object)
{
    if (gl.type != CL_GL_OBJECT_BUFFER)
        return wrap(context, gl, 0, object);
    clgl_status status = wrap(context, gl, CLGL_GL_ONLY, object);
    if (status != CLGL_OK)
        return status;
    size_t size = clgl_size(*object);
    clgl_destroy_object(*object);
    return wrap(context, gl, size <= max_imaged ? CLGL_BUFFER_IMAGES : CLGL_SUB_BUFFERS, object);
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
    cl_GLint level = gl.level;
    clgl_object *base;
    clgl_texture_info info;
    gl.level = 0;
    if (level == 0 || wrap(context, gl, CLGL_GL_ONLY, &base) != CLGL_OK)
        return false;
    clgl_get_texture_info(base, &info);
    clgl_destroy_object(base);
    uint32_t sizes = info.width | (gl.type == CL_GL_OBJECT_TEXTURE1D_ARRAY ? 0 : info.height) |
                     (gl.type == CL_GL_OBJECT_TEXTURE3D ? info.depth : 0);
    return sizes >> level == 0;
}

static bool is_multisampled(const struct gl_calls *gl, GLuint renderbuffer)
{
    GLint bound = 0, samples = 0;
    gl->GetIntegerv(GL_RENDERBUFFER_BINDING, &bound);
    gl->BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    gl->GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_SAMPLES, &samples);
    gl->BindRenderbuffer(GL_RENDERBUFFER, (GLuint)bound);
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
        is_multisampled(&context->gl, gl.name))
        return CL_INVALID_OPERATION;
    return error;
}

enum storage shared_storage(const struct shared *shared)
{
    clgl_object *now;
    clgl_status status = wrap(shared->context, shared->gl, CLGL_GL_ONLY, &now);
    if (status == CLGL_ERROR_NOT_A_BUFFER || status == CLGL_ERROR_NOT_A_TEXTURE ||
        status == CLGL_ERROR_NOT_A_RENDERBUFFER)
        return STORAGE_DELETED;
    if (status != CLGL_OK)
        return STORAGE_CHANGED;
    bool same = clgl_size(now) == clgl_size(shared->object);
    if (shared->gl.type != CL_GL_OBJECT_BUFFER) {
        clgl_texture_info a, b;
        clgl_get_texture_info(now, &a);
        clgl_get_texture_info(shared->object, &b);
        same = a.format == b.format && a.width == b.width && a.height == b.height &&
               a.depth == b.depth;
    }
    clgl_destroy_object(now);
    return same ? STORAGE_SAME : STORAGE_CHANGED;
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
    same = same && shared_storage(shared) == STORAGE_SAME;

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
    clgl_status status = wrap_for_cl(context, gl, &shared->object);
    if (status != CLGL_OK) {
        free(shared);
        return wrap_failed(context, gl, status);
    }
    layer_log("GL object %u is on %s/%s", gl.name,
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
        core_forget_queue(shared->object);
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
