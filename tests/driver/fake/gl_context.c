// The window system, contexts, their state and the names of objects.
#include "cl.h"
#include "gl.h"

#include <stdio.h>
#include <string.h>

struct gl_context *gl;

static struct gl_context contexts[DRIVER_CONTEXTS];
static struct gl_object *objects[1 << 16];
static GLuint last_name;
static char display;

GLint64 *setting(struct settings *settings, GLenum name, GLuint index)
{
    size_t i = 0;
    while (i < settings->count &&
           (settings->all[i].name != name || settings->all[i].index != index))
        i++;
    if (!require(i < COUNT(settings->all), "has more state than the test driver can hold"))
        i = 0;
    else if (i == settings->count)
        settings->all[settings->count++] = (struct setting){name, index, 0};
    return &settings->all[i].value;
}

GLint64 *gl_state(GLenum name)
{
    return setting(&gl->state, name, 0);
}

void gl_reset(void)
{
    last_name = 0;
    for (int i = DRIVER_CONTEXTS; i-- > 0;) {
        gl = &contexts[i];
        *gl = (struct gl_context){.index = i};
        *gl_state(GL_PACK_ALIGNMENT) = *gl_state(GL_UNPACK_ALIGNMENT) = 4;
        *gl_state(GL_ACTIVE_TEXTURE) = GL_TEXTURE0;
    }
}

void driver_make_current(int context)
{
    if (gl)
        gl_flush();
    gl = context == NO_CONTEXT ? NULL : &contexts[context];
}

uint64_t driver_gl_state(void)
{
    uint64_t digest = 0;
    for (size_t i = 0; gl && i < gl->state.count; i++) {
        const struct setting *one = &gl->state.all[i];
        digest += (uint64_t)one->value * (((uint64_t)one->name << 8 | one->index) * 2654435761U);
    }
    return digest;
}

bool gl_call(const char *name)
{
    call(name);
    return require(gl, "is called with no GL context");
}

bool gl_call_fails(const char *name)
{
    return call_fails(name) || !require(gl, "is called with no GL context");
}

bool gl_needs(int version, const char *extension)
{
    return gl_valid((version && machine.gl_version >= version) ||
                        has_word(machine.gl_extensions, extension),
                    "the context lacks the function");
}

struct gl_object *gl_new(enum resource kind)
{
    struct gl_object *object = handle_new(kind, sizeof *object);
    if (require(last_name + 1 < COUNT(objects), "makes more names than the test driver can hold"))
        last_name++;
    object->name = last_name;
    return objects[last_name] = object;
}

GLuint gl_last_name(void)
{
    return last_name;
}

struct gl_object *gl_named(GLuint name)
{
    return name <= last_name ? objects[name] : NULL;
}

struct gl_object *gl_find(enum resource kind, GLuint name)
{
    struct gl_object *object = gl_named(name);
    return object && object->handle.kind == kind ? object : NULL;
}

bool gl_bind(const char *call_name, enum resource kind, GLenum binding, GLuint name)
{
    if (!gl_call(call_name) || (name && !gl_get(kind, name)))
        return false;
    *gl_state(binding) = name;
    return true;
}

struct gl_object *gl_bound(enum resource kind, GLenum binding)
{
    return gl_get(kind, (GLuint)*gl_state(binding));
}

struct gl_object *gl_get(enum resource kind, GLuint name)
{
    struct gl_object *object = gl_find(kind, name);
    gl_valid(object, name ? "there is no such object" : "the object's name is 0");
    return object;
}

GLint64 *gl_parameter(struct gl_object *object, GLenum name)
{
    if (!object->parameters)
        object->parameters = arena_new(sizeof *object->parameters);
    return setting(object->parameters, name, 0);
}

void gl_generate(const char *call_name, enum resource kind, GLsizei count, GLuint *names)
{
    bool fails = gl_call_fails(call_name);
    for (GLsizei i = 0; i < count; i++)
        names[i] = fails ? 0 : gl_new(kind)->name;
}

void gl_set_storage(struct gl_object *object, struct span span)
{
    // The driver keeps shared and imported memory for CL, but cannot know of a host pointer.
    if (!object->span.external && !object->cl_users &&
        object->storage_flags & GL_MAP_PERSISTENT_BIT)
        order_free(object->span);
    if (object->map_access & GL_MAP_PERSISTENT_BIT)
        host_memory -= object->span.size;
    object->span = span;
    object->map_access = 0;
    object->host_copy = NULL;
    memset(object->resident, 0, sizeof object->resident);
    object->generation++;
}

void gl_delete(const char *call_name, enum resource kind, GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; gl_call(call_name) && i < count; i++) {
        struct gl_object *object = names[i] ? gl_find(kind, names[i]) : NULL;
        if (!names[i] || !require(object, "deletes a name that is not in use"))
            continue;
        require(!object->cl_users, "deletes an object before its cl_mem");
        gl_set_storage(object, (struct span){0});
        handle_release(object);
        objects[names[i]] = NULL;
    }
}

static const GLubyte *glGetString(GLenum name)
{
    static char version[16];
    if (!gl_call(__func__))
        return NULL;
    snprintf(version, sizeof version, "%d.%d", machine.gl_version / 10 % 10,
             machine.gl_version % 10);
    gl_valid(name != GL_EXTENSIONS, "a core context has no extension string");
    if (name == GL_VENDOR && machine.gl_vendor)
        return (const GLubyte *)machine.gl_vendor;
    return (const GLubyte *)(name == GL_VERSION ? version : machine.gl_renderer);
}

// The extension at `index`, or NULL past the last.
static const char *extension(GLuint index)
{
    // No driver has none, and glad takes that for a failure.
    const char *word = machine.gl_extensions ? machine.gl_extensions : "GL_ARB_sync";
    for (word += strspn(word, " "); *word && index; index--) {
        word += strcspn(word, " ");
        word += strspn(word, " ");
    }
    return *word ? word : NULL;
}

static const GLubyte *glGetStringi(GLenum name, GLuint index)
{
    const char *word = extension(index);
    if (!gl_call(__func__) || !gl_valid(name == GL_EXTENSIONS && word, "there is no such string"))
        return NULL;
    return (const GLubyte *)arena_copy(word, strcspn(word, " "));
}

static GLint64 query(GLenum name, GLuint index)
{
    GLuint count = 0;
    switch (name) {
    case GL_MAJOR_VERSION:
        return machine.gl_version / 10;
    case GL_MINOR_VERSION:
        return machine.gl_version % 10;
    case GL_NUM_EXTENSIONS:
        while (extension(count))
            count++;
        return count;
    case GL_CONTEXT_PROFILE_MASK:
    case GL_NUM_DEVICE_UUIDS_EXT:
        return 1;
    case GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT:
        return STORAGE_ALIGNMENT;
    case GL_MAX_SHADER_STORAGE_BLOCK_SIZE:
        return 1 << 27;
    case GL_MAX_COMPUTE_WORK_GROUP_COUNT:
        return 65535;
    case GL_MAX_COMPUTE_WORK_GROUP_SIZE:
    case GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS:
        return 1024;
    case GL_MAX_TEXTURE_SIZE:
    case GL_MAX_3D_TEXTURE_SIZE:
        return 8192;
    default:
        return *setting(&gl->state, name, index);
    }
}

static void glGetIntegerv(GLenum name, GLint *value)
{
    if (gl_call(__func__))
        *value = (GLint)query(name, 0);
}

static void glGetInteger64v(GLenum name, GLint64 *value)
{
    if (gl_call(__func__))
        *value = query(name, 0);
}

static void glGetIntegeri_v(GLenum name, GLuint index, GLint *value)
{
    if (gl_call(__func__))
        *value = (GLint)query(name, index + 1);
}

static void glGetInteger64i_v(GLenum name, GLuint index, GLint64 *value)
{
    if (gl_call(__func__))
        *value = query(name, index + 1);
}

static GLboolean glIsEnabled(GLenum name)
{
    return gl_call(__func__) && *gl_state(name);
}

static void glPixelStorei(GLenum name, GLint value)
{
    if (gl_call(__func__))
        *gl_state(name) = value;
}

static void glEnable(GLenum name)
{
    if (gl_call(__func__))
        *gl_state(name) = 1;
}

static void glDisable(GLenum name)
{
    if (gl_call(__func__))
        *gl_state(name) = 0;
}

static GLenum glGetError(void)
{
    call(__func__);
    violation("eats the application's errors");
    return GL_NO_ERROR;
}

static const struct entry context_entries[] = {
    ENTRY(glGetString),     ENTRY(glGetStringi),      ENTRY(glGetIntegerv), ENTRY(glGetInteger64v),
    ENTRY(glGetIntegeri_v), ENTRY(glGetInteger64i_v), ENTRY(glIsEnabled),   ENTRY(glPixelStorei),
    ENTRY(glEnable),        ENTRY(glDisable),         ENTRY(glGetError),    {0},
};

static uintptr_t missing_function(void)
{
    violation("is followed by a GL function that the test driver lacks");
    return 0;
}

// The library looks these up by name.
function glXGetProcAddressARB(const char *name);
void *eglGetCurrentContext(void);
void *eglGetCurrentDisplay(void);
void *glXGetCurrentContext(void);
void *glXGetCurrentDisplay(void);

// As with libglvnd, every name has an address.
function eglGetProcAddress(const char *name)
{
    static const struct entry *const tables[] = {
        context_entries,     gl_buffer_entries,    gl_external_entries,
        gl_image_entries,    gl_shader_entries,    gl_sync_entries,
        gl_transfer_entries, gl_residency_entries, cl_sharing_entries};
    // Every bridge asks for a thousand names, all of them literals.
    static struct entry known[8191];
    struct entry *slot = &known[(uintptr_t)name % COUNT(known)];
    if (slot->name == name)
        return slot->address;
    function found = NULL;
    for (size_t i = 0; !found && i < COUNT(tables); i++)
        found = find_entry(tables[i], name);
    *slot = (struct entry){name, found ? found : (function)missing_function};
    return slot->address;
}

function glXGetProcAddressARB(const char *name)
{
    return eglGetProcAddress(name);
}

void *gl_display(void)
{
    return &display;
}

void *eglGetCurrentContext(void)
{
    return machine.egl ? gl : NULL;
}

void *eglGetCurrentDisplay(void)
{
    return machine.egl && gl ? &display : NULL;
}

void *glXGetCurrentContext(void)
{
    return machine.egl ? NULL : gl;
}

void *glXGetCurrentDisplay(void)
{
    return !machine.egl && gl ? &display : NULL;
}
