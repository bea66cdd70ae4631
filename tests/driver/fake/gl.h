// The OpenGL side's contexts and objects.
#ifndef CLGL_FAKE_GL_H
#define CLGL_FAKE_GL_H

#include "system.h"

#include <GL/glcorearb.h>
// For the external objects, which the core header lacks.
#include <GL/glext.h>

enum {
    STORAGE_ALIGNMENT = 32,
};

// Values by GL's own name for the query, and for an indexed one 1 + its index. One that was never
// set is 0.
struct settings {
    struct setting {
        GLenum name;
        GLuint index;
        GLint64 value;
    } all[96];
    size_t count;
};

GLint64 *setting(struct settings *settings, GLenum name, GLuint index);

struct gl_context {
    int index;
    struct clock clock;     // what the next command follows
    struct stamp last_work; // the last command that used memory
    uint32_t flushed;       // the last tick that is submitted
    struct settings state;
};

// The current context, or NULL.
extern struct gl_context *gl;

struct gl_format {
    GLenum internal, type;
    size_t channels, channel_size;
    cl_image_format cl; // zero if CL has none
};

struct gl_object {
    struct handle handle;
    GLuint name;
    struct span span;
    unsigned generation; // of the storage
    struct stamp last_write;
    int cl_users;
    struct span cl_span; // the storage that they were given
    unsigned cl_generation;
    uint8_t *host_copy;
    bool immutable;
    struct settings *parameters;

    GLbitfield storage_flags, map_access;
    GLenum resident[DRIVER_CONTEXTS]; // the access, or 0

    GLenum target;
    const struct gl_format *format;
    size_t extent[3];

    struct gl_object *attached; // to a framebuffer

    struct payload *payload; // of a memory object or a semaphore

    const char *source; // of a shader, or of a program's shader
    bool built;
};

struct fence {
    struct handle handle;
    struct command command;
    struct gl_context *context; // NULL for one made from a cl_event
    struct stamp acquire;       // the last one that waited for it
    int polls;
};

// Every entry point starts with one of these. gl_call gives false if no context is current.
bool gl_call(const char *name);
bool gl_call_fails(const char *name);

// Each returns `holds`, after a violation if it is false: the application would see a GL error.
static inline bool gl_valid(bool holds, const char *why_not)
{
    if (!holds)
        violation("leaves a GL error: %s", why_not);
    return holds;
}

bool gl_needs(int version, const char *extension);

void *gl_display(void);
GLint64 *gl_state(GLenum name);

struct gl_object *gl_new(enum resource kind);
GLuint gl_last_name(void);
struct gl_object *gl_named(GLuint name); // no two kinds share a name
struct gl_object *gl_find(enum resource kind, GLuint name);
struct gl_object *gl_get(enum resource kind, GLuint name); // an error if there is none
GLint64 *gl_parameter(struct gl_object *object, GLenum name);
void gl_generate(const char *call_name, enum resource kind, GLsizei count, GLuint *names);
void gl_delete(const char *call_name, enum resource kind, GLsizei count, const GLuint *names);
void gl_set_storage(struct gl_object *object, struct span span);

bool gl_bind(const char *call_name, enum resource kind, GLenum binding, GLuint name);
struct gl_object *gl_bound(enum resource kind, GLenum binding); // an error if there is none
struct gl_object *gl_attached(GLenum target);
void gl_upload(struct gl_object *buffer, size_t offset, size_t size, const void *data);
struct gl_object *gl_bound_buffer(GLenum target);
struct gl_object *gl_bound_texture(GLenum target);
void gl_shape_image(struct gl_object *image, GLenum format, const GLsizei extent[3],
                    const struct span *memory);
bool gl_is_complete(struct gl_object *object);

// Starts a command of the current context.
struct command gl_submit(void);
void gl_flush(void);
bool fence_is_flushed(const struct fence *fence);

// Declares that `command` uses a part of the object, and gives that part.
struct span gl_touch(const struct command *command, struct gl_object *object, size_t offset,
                     size_t size, enum touch touch, enum use use);

// Where the host reads and writes `part` of the object: in its host copy, if GL keeps one.
struct span gl_host_view(struct gl_object *object, struct span part);
void gl_end_resident_host_copies(void);

// The host waits for `command`, to read what it fetched.
void gl_host_waits(const struct command *command);

extern const struct entry gl_buffer_entries[];
extern const struct entry gl_external_entries[];
extern const struct entry gl_image_entries[];
extern const struct entry gl_residency_entries[];
extern const struct entry gl_shader_entries[];
extern const struct entry gl_sync_entries[];
extern const struct entry gl_transfer_entries[];

#endif
