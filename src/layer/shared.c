#include "layer/shared.h"

#include "driver/gl/buffer.h"
#include "driver/gl/describe.h"
#include "layer/callbacks.h"
#include "layer/snapshot.h"

#include <stdio.h>
#include <stdlib.h>

#define LABEL_START "clgl layer "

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

bool shared_allows_images(const struct shared *shared)
{
    if (!is_buffer(shared) || clgl_size(shared->object) <= max_imaged ||
        clgl_object_route(shared->object) != CLGL_ROUTE_EXTERNAL)
        return true;
    struct group *group = shared->context->group;
    group_lock(group);
    group_report(group,
                 "GL buffer %u is over %zu MiB, so CL has it in imported memory, of which no "
                 "image can be made; set CLGL_LAYER_ROUTE=copy, or share a buffer texture",
                 shared->gl.name, max_imaged >> 20);
    group_unlock(group);
    return false;
}

static bool is_past_last_level(const struct gl *gl, struct gl_object object)
{
    struct shape base = shape_of(object);
    base.level = 0;
    if (clgli_describe(gl, object.name, &base) != CLGL_OK)
        return false;
    const uint32_t sizes = base.width |
                           (object.type == CL_GL_OBJECT_TEXTURE1D_ARRAY ? 0 : base.height) |
                           (object.type == CL_GL_OBJECT_TEXTURE3D ? base.depth : 0);
    return sizes >> object.level == 0;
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
static cl_int wrap_failed(struct group *group, const struct gl *gl, struct gl_object object,
                          clgl_status status)
{
    const cl_int error = library_failed(group, status);
    if (status == CLGL_ERROR_GL_VERSION) // a target that is not shared under ES
        return CL_INVALID_VALUE;
    if ((error == CL_INVALID_GL_OBJECT || error == CL_INVALID_VALUE) && object.level > 0)
        return is_past_last_level(gl, object) ? CL_INVALID_MIP_LEVEL : CL_INVALID_GL_OBJECT;
    if (error == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR && object.type == CL_GL_OBJECT_RENDERBUFFER &&
        is_multisampled(gl, object.name))
        return CL_INVALID_OPERATION;
    return error;
}

static GLenum namespace_of(struct gl_object object)
{
    if (object.type == CL_GL_OBJECT_RENDERBUFFER)
        return GL_RENDERBUFFER;
    return object.target ? GL_TEXTURE : GL_BUFFER;
}

// GL gives a deleted name out again, and only a label tells the new object from the old.
static void note_label(struct shared *shared, const struct gl *gl)
{
    static atomic_ulong serial;
    const GLenum space = namespace_of(shared->gl);
    if (!gl->fn.GetObjectLabel)
        return;
    gl->fn.GetObjectLabel(space, shared->gl.name, LABEL_SIZE, NULL, shared->label);
    if (shared->label[0])
        return;
    char label[LABEL_SIZE];
    snprintf(label, sizeof label, LABEL_START "%lu", ++serial);
    gl->fn.ObjectLabel(space, shared->gl.name, -1, label);
    gl->fn.GetObjectLabel(space, shared->gl.name, LABEL_SIZE, NULL, shared->label);
}

// The program may have given it another label of its own since.
static bool is_deleted(const struct shared *shared, const struct gl *gl)
{
    const GLenum space = namespace_of(shared->gl);
    const PFNGLISBUFFERPROC exists = space == GL_BUFFER    ? gl->fn.IsBuffer
                                     : space == GL_TEXTURE ? gl->fn.IsTexture
                                                           : gl->fn.IsRenderbuffer;
    if (!exists(shared->gl.name))
        return true;
    if (!shared->label[0])
        return false;
    char label[LABEL_SIZE] = "";
    gl->fn.GetObjectLabel(space, shared->gl.name, LABEL_SIZE, NULL, label);
    return !label[0] || (strncmp(label, LABEL_START, strlen(LABEL_START)) == 0 &&
                         strcmp(label, shared->label) != 0);
}

clgl_status shared_check(struct shared *shared, const struct gl *gl, bool thorough)
{
    assert(clgli_is_locked(&shared->context->group->lock));
    clgl_status status = is_deleted(shared, gl) ? CLGL_ERROR_DELETED : shared->lost;
    if (status == CLGL_OK && thorough)
        status = clgli_embed_check_fresh(shared->object);
    if (status == CLGL_ERROR_DELETED)
        shared->lost = status;
    return status;
}

// Under the registry's lock.
static void unlist(struct shared *shared)
{
    if (shared && shared->is_listed) {
        registry_remove(&objects, &shared->entry);
        shared->is_listed = false;
    }
}

// A listed object cannot be freed here, as that takes the group's lock.
static struct shared *share_again(struct context *context, const struct gl *gl,
                                  struct gl_object object)
{
    const void *key = key_of(context, object);
    registry_lock();
    struct shared *shared = registry_find(&objects, key);
    if (shared && (shared->context != context || memcmp(&shared->gl, &object, sizeof object) != 0))
        shared = NULL;
    registry_unlock();
    const clgl_status status = shared ? shared_check(shared, gl, true) : CLGL_OK;
    if (status == CLGL_ERROR_RESPECIFIED)
        shared->lost = status;

    registry_lock();
    const bool same = shared && status == CLGL_OK && shared->is_listed;
    if (same)
        shared->entry.references++;
    else if (shared && shared->lost)
        unlist(shared);
    registry_unlock();
    if (!same)
        return NULL;
    shared->is_aliased = true;
    return shared;
}

struct opening {
    struct context *context;
    struct gl_object object;
    struct shared *shared;
    struct view view;
};

// Turns a buffer texture into its buffer and a view, if CL can make an image of those very bytes.
static void look_through(struct group *group, const struct gl *gl, struct opening *opening)
{
    struct shape shape = shape_of(opening->object);
    struct layout layout;
    size_t size;
    if (clgli_describe(gl, opening->object.name, &shape) != CLGL_OK || shape.store_offset ||
        clgli_buffer_describe(gl, shape.store, &size) != CLGL_OK || size > max_imaged ||
        clgli_embed_plan_image(group->bridge, &shape, &layout) != CLGL_OK ||
        !is_verbatim(shape.format, layout))
        return;
    opening->object = (struct gl_object){CL_GL_OBJECT_BUFFER, shape.store, 0, 0};
    opening->view = (struct view){clgli_layout_to_cl(layout), shape.width};
}

static cl_int share_anew(struct group *group, const struct gl *gl, struct opening *opening)
{
    const struct gl_object object = opening->object;
    struct shape shape = shape_of(object);
    clgl_object_desc desc = {
        .kind = shape.kind, .gl_name = object.name, .target = object.target, .level = object.level};
    if (clgli_describe(gl, object.name, &shape) == CLGL_OK && shape.kind == CLGL_BUFFER)
        desc.flags = shape.size <= max_imaged ? CLGL_BUFFER_IMAGES : CLGL_SUB_BUFFERS;
    struct shared *shared = calloc(1, sizeof *shared);
    if (!shared)
        return CL_OUT_OF_HOST_MEMORY;
    const clgl_status status = clgl_create_object(group->bridge, &desc, &shared->object);
    if (status != CLGL_OK) {
        free(shared);
        return wrap_failed(group, gl, object, status);
    }
    shared->context = opening->context;
    shared->gl = object;
    shared->needs_snapshot = is_buffer(shared) && snapshot_is_needed(gl, object.name);
    note_label(shared, gl);
    context_hold(shared->context);
    registry_lock();
    registry_add(&objects, &shared->entry, key_of(shared->context, object));
    shared->is_listed = true;
    registry_unlock();
    opening->shared = shared;
    return CL_SUCCESS;
}

static cl_int open_work(struct group *group, const struct gl *gl, void *argument)
{
    struct opening *opening = argument;
    group_lock(group);
    if (opening->object.type == CL_GL_OBJECT_TEXTURE_BUFFER)
        look_through(group, gl, opening);
    opening->shared = share_again(opening->context, gl, opening->object);
    const cl_int error = opening->shared ? CL_SUCCESS : share_anew(group, gl, opening);
    group_unlock(group);
    return error;
}

cl_int shared_open(struct context *context, struct gl_object gl, struct shared **shared,
                   struct view *view)
{
    struct opening opening = {.context = context, .object = gl};
    context_hold(context);
    cl_int error = context_open(context);
    if (error == CL_SUCCESS)
        error = with_gl(context->group, open_work, &opening);
    context_drop(context);
    *shared = opening.shared;
    *view = opening.view;
    return error;
}

void shared_hold(struct shared *shared)
{
    registry_lock();
    shared->entry.references++;
    registry_unlock();
}

// Each release has ordered GL behind CL's work, so the library need not wait for a queue.
static cl_int destroy_work(struct group *group, const struct gl *gl, void *argument)
{
    (void)gl;
    struct shared *shared = argument;
    group_lock(group);
    clgli_embed_forget_queue(shared->object);
    clgl_destroy_object(shared->object);
    group_unlock(group);
    return CL_SUCCESS;
}

static void destroy(struct job *job, bool has_gl)
{
    (void)has_gl;
    struct shared *shared =
        (struct shared *)(void *)((char *)job - offsetof(struct shared, destroying));
    struct context *context = shared->context;
    if (process_is_exiting())
        return;
    if (with_gl(context->group, destroy_work, shared) != CL_SUCCESS)
        destroy_work(context->group, NULL, shared);
    snapshot_drop(shared);
    free(shared);
    context_drop(context);
}

void shared_drop(struct shared *shared)
{
    registry_lock();
    const bool last = --shared->entry.references == 0;
    if (last)
        unlist(shared);
    registry_unlock();
    if (!last)
        return;
    struct gl_thread *thread = shared->context->group->thread;
    shared->destroying.run = destroy;
    if (thread && !may_block())
        gl_thread_post(thread, &shared->destroying);
    else
        destroy(&shared->destroying, false);
}
