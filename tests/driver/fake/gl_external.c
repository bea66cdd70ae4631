// GL_EXT_memory_object_fd and GL_EXT_semaphore_fd.
#include "cl.h"
#include "gl.h"

static void glGetUnsignedBytei_vEXT(GLenum name, GLuint index, GLubyte *value)
{
    if (gl_call(__func__) && gl_needs(0, "GL_EXT_memory_object_fd") &&
        gl_valid(name == GL_DEVICE_UUID_EXT && !index, "there is no such query"))
        device_uuid(true, value);
}

static void glCreateMemoryObjectsEXT(GLsizei count, GLuint *names)
{
    gl_generate(__func__, LIVE_GL_MEMORY, count, names);
    gl_needs(0, "GL_EXT_memory_object_fd");
}

static void glDeleteMemoryObjectsEXT(GLsizei count, const GLuint *names)
{
    gl_delete(__func__, LIVE_GL_MEMORY, count, names);
}

static void glGenSemaphoresEXT(GLsizei count, GLuint *names)
{
    gl_generate(__func__, LIVE_GL_SEMAPHORE, count, names);
    gl_needs(0, "GL_EXT_semaphore_fd");
}

static void glDeleteSemaphoresEXT(GLsizei count, const GLuint *names)
{
    gl_delete(__func__, LIVE_GL_SEMAPHORE, count, names);
}

static GLboolean glIsSemaphoreEXT(GLuint name)
{
    return gl_call(__func__) && gl_find(LIVE_GL_SEMAPHORE, name);
}

static void glMemoryObjectParameterivEXT(GLuint name, GLenum parameter, const GLint *value)
{
    struct gl_object *memory = gl_call(__func__) ? gl_get(LIVE_GL_MEMORY, name) : NULL;
    if (memory && gl_valid(!memory->payload, "the memory object is immutable"))
        *gl_parameter(memory, parameter) = *value;
}

// A failed import leaves the descriptor with the caller.
static struct gl_object *import(const char *call_name, enum resource kind, GLuint name, GLenum type,
                                int fd)
{
    struct gl_object *object = gl_call_fails(call_name) ? NULL : gl_get(kind, name);
    if (!object || !gl_valid(type == GL_HANDLE_TYPE_OPAQUE_FD_EXT, "the handle type is wrong"))
        return NULL;
    object->payload = descriptor_import(fd, kind == LIVE_GL_SEMAPHORE);
    if (!object->payload)
        return NULL;
    descriptor_close(fd);
    return object;
}

static void glImportMemoryFdEXT(GLuint name, GLuint64 size, GLenum type, GLint fd)
{
    struct gl_object *memory = import(__func__, LIVE_GL_MEMORY, name, type, fd);
    if (memory)
        require(size == memory->payload->memory.size &&
                    !*gl_parameter(memory, GL_DEDICATED_MEMORY_OBJECT_EXT) ==
                        !memory->payload->dedicated,
                "does not describe the memory as Vulkan allocated it");
}

static void glImportSemaphoreFdEXT(GLuint name, GLenum type, GLint fd)
{
    import(__func__, LIVE_GL_SEMAPHORE, name, type, fd);
}

// Empty after a failed import, which only this call's failure can show.
static struct span imported(GLuint name, GLuint64 offset)
{
    const struct gl_object *memory = gl_get(LIVE_GL_MEMORY, name);
    if (!memory || !memory->payload)
        return (struct span){0};
    require(offset % 256 == 0, "has an offset that Vulkan's alignment does not allow");
    return span_part(memory->payload->memory, offset, memory->payload->memory.size - offset);
}

static void glBufferStorageMemEXT(GLenum target, GLsizeiptr size, GLuint memory, GLuint64 offset)
{
    struct gl_object *buffer = gl_call_fails(__func__) ? NULL : gl_bound_buffer(target);
    struct span span = buffer ? imported(memory, offset) : (struct span){0};
    if (!span.size || !gl_valid(!buffer->immutable, "the storage is immutable"))
        return;
    gl_set_storage(buffer, span_part(span, 0, (size_t)size));
    buffer->immutable = true;
    buffer->storage_flags = GL_DYNAMIC_STORAGE_BIT;
}

static void import_texture(const char *name, GLenum target, GLenum format, const GLsizei extent[3],
                           GLuint memory, GLuint64 offset)
{
    struct gl_object *texture = gl_call_fails(name) ? NULL : gl_bound_texture(target);
    struct span span = texture ? imported(memory, offset) : (struct span){0};
    if (!span.size)
        return;
    gl_shape_image(texture, format, extent, &span);
    texture->immutable = true;
}

static void glTexStorageMem2DEXT(GLenum target, GLsizei levels, GLenum format, GLsizei width,
                                 GLsizei height, GLuint memory, GLuint64 offset)
{
    import_texture(__func__, target, format, (GLsizei[]){width, height, 1}, memory, offset);
    require(levels == 1, "has more levels than Vulkan's image");
}

static void glTexStorageMem3DEXT(GLenum target, GLsizei levels, GLenum format, GLsizei width,
                                 GLsizei height, GLsizei depth, GLuint memory, GLuint64 offset)
{
    import_texture(__func__, target, format, (GLsizei[]){width, height, depth}, memory, offset);
    require(levels == 1, "has more levels than Vulkan's image");
}

static struct payload *semaphore_of(const char *call_name, GLuint name)
{
    struct gl_object *semaphore = gl_call(call_name) ? gl_get(LIVE_GL_SEMAPHORE, name) : NULL;
    if (!semaphore || !gl_valid(semaphore->payload, "the semaphore was never imported"))
        return NULL;
    sequence_call();
    return semaphore->payload;
}

static void name_objects(enum resource kind, GLuint count, const GLuint *names, enum side side)
{
    for (GLuint i = 0; i < count; i++) {
        const struct gl_object *object = gl_get(kind, names[i]);
        if (object && require(object->span.external, "names an object that is not imported"))
            order_name(&gl->clock, object->span, side);
    }
}

static void glSignalSemaphoreEXT(GLuint name, GLuint buffer_count, const GLuint *buffers,
                                 GLuint texture_count, const GLuint *textures,
                                 const GLenum *layouts)
{
    struct payload *semaphore = semaphore_of(__func__, name);
    if (!semaphore || !require(layouts || !texture_count, "gives no layouts"))
        return;
    struct command command = gl_submit();
    name_objects(LIVE_GL_BUFFER, buffer_count, buffers, SIDE_GL);
    name_objects(LIVE_GL_TEXTURE, texture_count, textures, SIDE_GL);
    semaphore_signal(semaphore, &command, &gl->flushed, command.stamp.tick);
}

static void glWaitSemaphoreEXT(GLuint name, GLuint buffer_count, const GLuint *buffers,
                               GLuint texture_count, const GLuint *textures, const GLenum *layouts)
{
    struct payload *semaphore = semaphore_of(__func__, name);
    if (!semaphore || !require(layouts || !texture_count, "gives no layouts"))
        return;
    semaphore_wait(semaphore, &gl->clock);
    semaphore->last_wait = gl_submit().stamp;
    name_objects(LIVE_GL_BUFFER, buffer_count, buffers, SIDE_CL);
    name_objects(LIVE_GL_TEXTURE, texture_count, textures, SIDE_CL);
}

const struct entry gl_external_entries[] = {
    ENTRY(glGetUnsignedBytei_vEXT),
    ENTRY(glCreateMemoryObjectsEXT),
    ENTRY(glDeleteMemoryObjectsEXT),
    ENTRY(glGenSemaphoresEXT),
    ENTRY(glDeleteSemaphoresEXT),
    ENTRY(glIsSemaphoreEXT),
    ENTRY(glMemoryObjectParameterivEXT),
    ENTRY(glImportMemoryFdEXT),
    ENTRY(glImportSemaphoreFdEXT),
    ENTRY(glBufferStorageMemEXT),
    ENTRY(glTexStorageMem2DEXT),
    ENTRY(glTexStorageMem3DEXT),
    ENTRY(glSignalSemaphoreEXT),
    ENTRY(glWaitSemaphoreEXT),
    {0},
};
