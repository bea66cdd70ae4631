#include "layer/sharing.h"

#include "icd/targets.h"
#include "layer/memory.h"

enum {
    MAX_LEVEL = 31,
};

static cl_int check(const struct context *context, cl_mem_flags flags, struct gl_object gl)
{
    if (!context)
        return CL_INVALID_CONTEXT;
    if ((flags & ~(cl_mem_flags)ACCESS_FLAGS) || (flags & (flags - 1)) || !gl.type)
        return CL_INVALID_VALUE;
    bool has_levels = gl.target != GL_TEXTURE_BUFFER && gl.target != GL_TEXTURE_RECTANGLE;
    if (gl.level < 0 || gl.level > (has_levels ? MAX_LEVEL : 0))
        return CL_INVALID_MIP_LEVEL;
    return gl.name ? CL_SUCCESS : CL_INVALID_GL_OBJECT;
}

static cl_mem share(cl_context handle, cl_mem_flags flags, struct gl_object gl, cl_int *error_ret)
{
    struct context *context = context_find(handle);
    const cl_int error = check(context, flags, gl);
    if (error != CL_SUCCESS)
        return created(NULL, error, error_ret);
    return memory_create(context, gl, flags ? flags : CL_MEM_READ_WRITE, error_ret);
}

static cl_mem CL_API_CALL from_buffer(cl_context context, cl_mem_flags flags, cl_GLuint name,
                                      cl_int *error_ret)
{
    if (driver_has_gl(context))
        return next.clCreateFromGLBuffer(context, flags, name, error_ret);
    return share(context, flags, (struct gl_object){CL_GL_OBJECT_BUFFER, name, 0, 0}, error_ret);
}

static cl_mem CL_API_CALL from_renderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint name,
                                            cl_int *error_ret)
{
    if (driver_has_gl(context))
        return next.clCreateFromGLRenderbuffer(context, flags, name, error_ret);
    struct gl_object gl = {CL_GL_OBJECT_RENDERBUFFER, name, 0, 0};
    return share(context, flags, gl, error_ret);
}

// The calls of OpenCL 1.1 take the targets of one type each.
static struct gl_object texture(cl_GLenum target, cl_GLint level, cl_GLuint name,
                                cl_gl_object_type only)
{
    cl_gl_object_type type = texture_object_type(target);
    return (struct gl_object){!only || type == only ? type : 0, name, target, level};
}

static cl_mem CL_API_CALL from_texture(cl_context context, cl_mem_flags flags, cl_GLenum target,
                                       cl_GLint level, cl_GLuint name, cl_int *error_ret)
{
    if (driver_has_gl(context))
        return next.clCreateFromGLTexture(context, flags, target, level, name, error_ret);
    return share(context, flags, texture(target, level, name, 0), error_ret);
}

static cl_mem CL_API_CALL from_texture_2d(cl_context context, cl_mem_flags flags, cl_GLenum target,
                                          cl_GLint level, cl_GLuint name, cl_int *error_ret)
{
    if (driver_has_gl(context))
        return next.clCreateFromGLTexture2D(context, flags, target, level, name, error_ret);
    return share(context, flags, texture(target, level, name, CL_GL_OBJECT_TEXTURE2D), error_ret);
}

static cl_mem CL_API_CALL from_texture_3d(cl_context context, cl_mem_flags flags, cl_GLenum target,
                                          cl_GLint level, cl_GLuint name, cl_int *error_ret)
{
    if (driver_has_gl(context))
        return next.clCreateFromGLTexture3D(context, flags, target, level, name, error_ret);
    return share(context, flags, texture(target, level, name, CL_GL_OBJECT_TEXTURE3D), error_ret);
}

// For memory that is not the layer's: CL_SUCCESS if the driver should answer.
static cl_int check_drivers(cl_mem handle)
{
    cl_context context;
    if (next.clGetMemObjectInfo(handle, CL_MEM_CONTEXT, sizeof context, &context, NULL) !=
        CL_SUCCESS)
        return CL_INVALID_MEM_OBJECT;
    return driver_has_gl(context) ? CL_SUCCESS : CL_INVALID_GL_OBJECT;
}

static cl_int CL_API_CALL get_object_info(cl_mem handle, cl_gl_object_type *type, cl_GLuint *name)
{
    const struct memory *memory = memory_find(handle);
    if (!memory) {
        cl_int error = check_drivers(handle);
        return error != CL_SUCCESS ? error : next.clGetGLObjectInfo(handle, type, name);
    }
    if (type)
        *type = memory->gl.type;
    if (name)
        *name = memory->gl.name;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL get_texture_info(cl_mem handle, cl_gl_texture_info name, size_t size,
                                           void *value, size_t *size_ret)
{
    const struct memory *memory = memory_find(handle);
    if (!memory) {
        cl_int error = check_drivers(handle);
        return error != CL_SUCCESS ? error
                                   : next.clGetGLTextureInfo(handle, name, size, value, size_ret);
    }
    if (!memory->gl.target)
        return CL_INVALID_GL_OBJECT;
    struct query query = {size, value, size_ret};
    switch (value || size_ret ? name : 0) {
    case CL_GL_TEXTURE_TARGET:
        return answer(query, &memory->gl.target, sizeof memory->gl.target);
    case CL_GL_MIPMAP_LEVEL:
        return answer(query, &memory->gl.level, sizeof memory->gl.level);
    case CL_GL_NUM_SAMPLES:
        return ANSWER(query, GLsizei, 1);
    default:
        return CL_INVALID_VALUE;
    }
}

void hook_sharing(cl_icd_dispatch *table)
{
    table->clCreateFromGLBuffer = from_buffer;
    table->clCreateFromGLRenderbuffer = from_renderbuffer;
    table->clCreateFromGLTexture = from_texture;
    table->clCreateFromGLTexture2D = from_texture_2d;
    table->clCreateFromGLTexture3D = from_texture_3d;
    table->clGetGLObjectInfo = get_object_info;
    table->clGetGLTextureInfo = get_texture_info;
}
