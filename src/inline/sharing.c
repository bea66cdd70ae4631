#include "inline/sharing.h"

#include "driver/gl/describe.h"
#include "icd/properties.h"
#include "icd/targets.h"
#include "inline/device.h"
#include "inline/image.h"
#include "inline/platform.h"
#include "inline/queue.h"
#include "inline/worker.h"

static cl_int CL_API_CALL get_context_info(const cl_context_properties *list,
                                           cl_gl_context_info name, size_t size, void *value,
                                           size_t *size_ret)
{
    struct properties properties;
    if (name != CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR && name != CL_DEVICES_FOR_GL_CONTEXT_KHR)
        return CL_INVALID_VALUE;
    if (!properties_name_gl(list))
        return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    CHECK(properties_read(list, &properties));
    if (properties.has_unknown || (properties.platform && properties.platform != &the_platform))
        return CL_INVALID_VALUE;
    return answer((struct query){size, value, size_ret}, &(cl_device_id){&the_device},
                  device_limits() ? sizeof(cl_device_id) : 0);
}

// The specification tells a level that the texture cannot have from one that it lacks.
static bool is_beyond_levels(const struct gl *gl, GLuint name, const struct shape *shape)
{
    struct shape base = {.kind = shape->kind, .target = shape->target};
    if (shape->level == 0 || clgli_describe(gl, name, &base) != CLGL_OK)
        return false;
    const size_t height = shape->target == GL_TEXTURE_1D_ARRAY ? 1 : base.height;
    const size_t depth = shape->target == GL_TEXTURE_3D ? base.depth : 1;
    return max_size(base.width, max_size(height, depth)) >> shape->level == 0;
}

static cl_int refuse(cl_context context, const struct gl *gl, const struct storage *storage,
                     clgl_status status)
{
    const struct shape *shape = &storage->shared;
    struct saved_cause cause;
    clgli_save_cause(&cause);
    cl_int error = CL_INVALID_GL_OBJECT;
    if (status == CLGL_ERROR_OUT_OF_RANGE ||
        (status == CLGL_ERROR_ZERO_SIZE && is_beyond_levels(gl, storage->name, shape)))
        error = CL_INVALID_MIP_LEVEL;
    if (status == CLGL_ERROR_UNSUPPORTED_FORMAT)
        error = strstr(cause.text, "multisample") && shape->kind == CLGL_RENDERBUFFER
                    ? CL_INVALID_OPERATION
                    : CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    return context_fail(context, error, "%s", cause.text);
}

static cl_int open_shared(cl_context context, const struct gl *gl, void *argument)
{
    cl_mem mem = argument;
    struct storage *storage = mem->storage;
    const clgl_status status = clgli_describe(gl, storage->name, &storage->shared);
    if (status != CLGL_OK)
        return refuse(context, gl, storage, status);
    CHECK(gl_result(context, storage_share(context, gl, &mem->storage)));
    storage = mem->storage;
    const struct shape *shared = &storage->shared;
    mem->size = shared->size;
    if (shared->kind == CLGL_BUFFER)
        return CL_SUCCESS;

    image_describe(mem, clgli_format_to_cl(shared->format));
    mem->offset = storage->shape.store_offset;
    return CL_SUCCESS;
}

static cl_mem share(cl_context context, cl_mem_flags flags, cl_gl_object_type type, GLuint name,
                    struct shape shape, cl_int *error_ret)
{
    const bool has_levels = shape.target != GL_TEXTURE_BUFFER &&
                            shape.target != GL_TEXTURE_RECTANGLE && !is_multisample(shape.target);
    if (!is_a(context, KIND_CONTEXT) || !context->shares)
        return created(NULL, CL_INVALID_CONTEXT, error_ret);
    if ((flags & ~(cl_mem_flags)ACCESS_FLAGS) || (flags & (flags - 1)) || !type)
        return created(NULL, CL_INVALID_VALUE, error_ret);
    if (shape.level < 0 || shape.level > (has_levels ? 31 : 0))
        return created(NULL, CL_INVALID_MIP_LEVEL, error_ret);
    cl_mem mem = memory_new(context, CL_MEM_OBJECT_BUFFER, flags ? flags : CL_MEM_READ_WRITE, NULL);
    if (mem) {
        mem->gl_type = type;
        mem->storage->name = name;
        mem->storage->shared = shape;
    }
    return memory_finish(mem, open_shared, mem, error_ret);
}

static cl_mem CL_API_CALL from_buffer(cl_context context, cl_mem_flags flags, cl_GLuint name,
                                      cl_int *error_ret)
{
    return share(context, flags, CL_GL_OBJECT_BUFFER, name, (struct shape){.kind = CLGL_BUFFER},
                 error_ret);
}

static cl_mem CL_API_CALL from_renderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint name,
                                            cl_int *error_ret)
{
    return share(context, flags, CL_GL_OBJECT_RENDERBUFFER, name,
                 (struct shape){.kind = CLGL_RENDERBUFFER, .target = GL_RENDERBUFFER}, error_ret);
}

// The calls of OpenCL 1.1 take the targets of `only` one type each.
static cl_mem share_texture(cl_context context, cl_mem_flags flags, cl_GLenum target,
                            cl_GLint level, cl_GLuint name, cl_gl_object_type only,
                            cl_int *error_ret)
{
    const cl_gl_object_type type = target == GL_TEXTURE_2D_MULTISAMPLE ? CL_GL_OBJECT_TEXTURE2D
                                   : target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY
                                       ? CL_GL_OBJECT_TEXTURE2D_ARRAY
                                       : texture_object_type(target);
    return share(context, flags, !only || type == only ? type : 0, name,
                 (struct shape){.kind = CLGL_TEXTURE, .target = target, .level = level}, error_ret);
}

static cl_mem CL_API_CALL from_texture(cl_context context, cl_mem_flags flags, cl_GLenum target,
                                       cl_GLint level, cl_GLuint name, cl_int *error_ret)
{
    return share_texture(context, flags, target, level, name, 0, error_ret);
}

static cl_mem CL_API_CALL from_texture_2d(cl_context context, cl_mem_flags flags, cl_GLenum target,
                                          cl_GLint level, cl_GLuint name, cl_int *error_ret)
{
    return share_texture(context, flags, target, level, name, CL_GL_OBJECT_TEXTURE2D, error_ret);
}

static cl_mem CL_API_CALL from_texture_3d(cl_context context, cl_mem_flags flags, cl_GLenum target,
                                          cl_GLint level, cl_GLuint name, cl_int *error_ret)
{
    return share_texture(context, flags, target, level, name, CL_GL_OBJECT_TEXTURE3D, error_ret);
}

static cl_int CL_API_CALL get_object_info(cl_mem mem, cl_gl_object_type *type, cl_GLuint *name)
{
    if (!is_a(mem, KIND_MEMORY))
        return CL_INVALID_MEM_OBJECT;
    if (!mem->gl_type)
        return CL_INVALID_GL_OBJECT;
    if (type)
        *type = mem->gl_type;
    if (name)
        *name = mem->storage->name;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL get_texture_info(cl_mem mem, cl_gl_texture_info name, size_t size,
                                           void *value, size_t *size_ret)
{
    const struct query query = {size, value, size_ret};
    CHECK(get_object_info(mem, NULL, NULL));
    const struct shape *shape = &mem->storage->shared;
    if (shape->kind != CLGL_TEXTURE)
        return CL_INVALID_GL_OBJECT;
    switch (value || size_ret ? name : 0) {
    case CL_GL_TEXTURE_TARGET:
        return ANSWER(query, cl_GLenum, shape->target);
    case CL_GL_MIPMAP_LEVEL:
        return ANSWER(query, cl_GLint, shape->level);
    case CL_GL_NUM_SAMPLES:
        return ANSWER(query, GLsizei, shape->samples ? (GLsizei)shape->samples : 1);
    default:
        return CL_INVALID_VALUE;
    }
}

struct link {
    GLsync sync;
    cl_event event;
};

// The program may delete its fence at once, so the stream waits for it, and the event for the
// stream.
static cl_int link_sync(cl_context context, const struct gl *gl, void *argument)
{
    const struct link *link = argument;
    if (!gl->fn.IsSync(link->sync))
        return context_fail(context, CL_INVALID_GL_OBJECT, "that is no GL sync object");
    gl->fn.WaitSync(link->sync, 0, GL_TIMEOUT_IGNORED);
    schedule_add_issued(link->event);
    return CL_SUCCESS;
}

static cl_event CL_API_CALL from_sync(cl_context context, cl_GLsync sync, cl_int *error_ret)
{
    static const struct command_kind kind = {.only_orders = true};
    if (!is_a(context, KIND_CONTEXT) || !context->shares)
        return created(NULL, CL_INVALID_CONTEXT, error_ret);
    cl_event event = event_new(context, CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR, sizeof *event);
    if (!event)
        return created(NULL, CL_OUT_OF_HOST_MEMORY, error_ret);
    event->object.references = 1;
    event->kind = &kind;
    const cl_int error = with_gl(context, link_sync, &(struct link){sync, event});
    if (error != CL_SUCCESS)
        object_drop(event);
    return created(error ? NULL : event, error, error_ret);
}

void add_sharing_calls(cl_icd_dispatch *table)
{
    table->clGetGLContextInfoKHR = get_context_info;
    table->clCreateFromGLBuffer = from_buffer;
    table->clCreateFromGLRenderbuffer = from_renderbuffer;
    table->clCreateFromGLTexture = from_texture;
    table->clCreateFromGLTexture2D = from_texture_2d;
    table->clCreateFromGLTexture3D = from_texture_3d;
    table->clGetGLObjectInfo = get_object_info;
    table->clGetGLTextureInfo = get_texture_info;
    table->clCreateEventFromGLsyncKHR = from_sync;
}
