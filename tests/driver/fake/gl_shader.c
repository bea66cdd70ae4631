// Shaders and programs. Nothing is compiled: a dispatch is the library's copy from binding 0 to 1,
// or its reduction, which is only declared to read 0 and write 2.
#include "gl.h"

#include <string.h>

static GLuint create(const char *call_name, enum resource kind)
{
    GLuint name = 0;
    gl_generate(call_name, kind, 1, &name);
    return name;
}

static struct gl_object *get(const char *call_name, enum resource kind, GLuint name)
{
    return gl_call(call_name) ? gl_get(kind, name) : NULL;
}

static GLuint glCreateShader(GLenum stage)
{
    if (stage == GL_COMPUTE_SHADER)
        gl_needs(43, "GL_ARB_compute_shader");
    return create(__func__, LIVE_GL_SHADER);
}

static GLuint glCreateProgram(void)
{
    return create(__func__, LIVE_GL_PROGRAM);
}

static void glDeleteShader(GLuint name)
{
    gl_delete(__func__, LIVE_GL_SHADER, 1, &name);
}

static void glDeleteProgram(GLuint name)
{
    gl_delete(__func__, LIVE_GL_PROGRAM, 1, &name);
}

static GLboolean glIsShader(GLuint name)
{
    return gl_call(__func__) && gl_find(LIVE_GL_SHADER, name);
}

// Only the last string is kept.
static void glShaderSource(GLuint name, GLsizei count, const GLchar *const *strings,
                           const GLint *lengths)
{
    struct gl_object *shader = get(__func__, LIVE_GL_SHADER, name);
    const char *text = strings[count - 1];
    if (shader)
        shader->source = arena_copy(text, lengths ? (size_t)lengths[count - 1] : strlen(text));
}

static void give_text(const char *text, GLsizei room, GLsizei *length, GLchar *out)
{
    size_t size = strnlen(text, (size_t)room - 1);
    memmove(out, text, size);
    out[size] = 0;
    if (length)
        *length = (GLsizei)size;
}

static void glGetShaderSource(GLuint name, GLsizei room, GLsizei *length, GLchar *out)
{
    const struct gl_object *shader = get(__func__, LIVE_GL_SHADER, name);
    give_text(shader && shader->source ? shader->source : "", room, length, out);
}

static void glGetShaderInfoLog(GLuint name, GLsizei room, GLsizei *length, GLchar *out)
{
    give_text(get(__func__, LIVE_GL_SHADER, name) ? "the compiler's log" : "", room, length, out);
}

static void glGetProgramInfoLog(GLuint name, GLsizei room, GLsizei *length, GLchar *out)
{
    give_text(get(__func__, LIVE_GL_PROGRAM, name) ? "the linker's log" : "", room, length, out);
}

static void build(const char *call_name, enum resource kind, GLuint name)
{
    struct gl_object *object = gl_call_fails(call_name) ? NULL : gl_get(kind, name);
    if (object)
        object->built = object->source != NULL;
}

static void glCompileShader(GLuint name)
{
    build(__func__, LIVE_GL_SHADER, name);
}

static void glLinkProgram(GLuint name)
{
    build(__func__, LIVE_GL_PROGRAM, name);
}

static void glAttachShader(GLuint program_name, GLuint shader_name)
{
    struct gl_object *program = get(__func__, LIVE_GL_PROGRAM, program_name);
    const struct gl_object *shader = gl_get(LIVE_GL_SHADER, shader_name);
    if (program && shader && shader->built)
        program->source = shader->source;
}

static void glGetShaderiv(GLuint name, GLenum query, GLint *value)
{
    const struct gl_object *shader = get(__func__, LIVE_GL_SHADER, name);
    *value = shader && query == GL_COMPILE_STATUS && shader->built;
}

static void glGetProgramiv(GLuint name, GLenum query, GLint *value)
{
    const struct gl_object *program = get(__func__, LIVE_GL_PROGRAM, name);
    *value = program && query == GL_LINK_STATUS && program->built;
}

static void glUseProgram(GLuint name)
{
    gl_bind(__func__, LIVE_GL_PROGRAM, GL_CURRENT_PROGRAM, name);
}

// Takes any arguments, which the calling convention allows.
static void set_uniform(void)
{
    if (gl_call("glUniform"))
        gl_bound(LIVE_GL_PROGRAM, GL_CURRENT_PROGRAM);
}

static struct span touch_storage(const struct command *command, GLuint index, enum touch touch)
{
    struct gl_object *buffer = gl_find(
        LIVE_GL_BUFFER, (GLuint)*setting(&gl->state, GL_SHADER_STORAGE_BUFFER_BINDING, index + 1));
    size_t start = (size_t)*setting(&gl->state, GL_SHADER_STORAGE_BUFFER_START, index + 1);
    size_t size = (size_t)*setting(&gl->state, GL_SHADER_STORAGE_BUFFER_SIZE, index + 1);
    return gl_touch(command, buffer, start, size || !buffer ? size : buffer->span.size, touch,
                    USE_STORAGE);
}

static void glDispatchCompute(GLuint x, GLuint y, GLuint z)
{
    const struct gl_object *program =
        gl_call(__func__) ? gl_bound(LIVE_GL_PROGRAM, GL_CURRENT_PROGRAM) : NULL;
    if (!program || !gl_valid(program->built && (x | y | z) <= 65535, "it cannot be dispatched"))
        return;
    sequence_call();
    struct command command = gl_submit();
    struct span from = touch_storage(&command, 0, TOUCH_READ);
    bool reduces = strstr(program->source, "binding = 2") != NULL;
    struct span to = touch_storage(&command, reduces ? 2 : 1, TOUCH_SHADER_WRITE);
    if (!reduces && from.size && require(from.size == to.size, "copies between unequal ranges"))
        memmove(to.bytes, from.bytes, to.size);
}

// The application has no queries, so it cannot be rendering conditionally.
static void glGenQueries(GLsizei count, GLuint *names)
{
    for (GLsizei i = 0; gl_call(__func__) && i < count; i++)
        names[i] = (GLuint)i + 1;
}

static void glDeleteQueries(GLsizei count, const GLuint *names)
{
    (void)count;
    (void)names;
    gl_call(__func__);
}

static GLboolean glIsQuery(GLuint name)
{
    (void)name;
    gl_call(__func__);
    return GL_FALSE;
}

void driver_run_shader(uint32_t name, struct step step)
{
    struct gl_object *object = gl_call("the application's shader") ? gl_named(name) : NULL;
    if (!gl_valid(object, "there is no such object"))
        return;
    // An application's draw into a renderbuffer, or any before GL 4.2, needs no barrier.
    bool coherent = machine.gl_version < 42 || object->handle.kind == LIVE_GL_RENDERBUFFER;
    struct command command = gl_submit();
    size_t size = step.size ? step.size : object->span.size - step.offset;
    apply_step(gl_touch(&command, object, step.offset, size,
                        coherent ? TOUCH_WRITE : TOUCH_SHADER_WRITE, USE_STORAGE),
               step);
}

void driver_read(uint32_t name, void *bytes, size_t size)
{
    struct gl_object *object = gl_call("the application's draw") ? gl_named(name) : NULL;
    if (!gl_valid(object, "there is no such object"))
        return;
    struct command command = gl_submit();
    struct span span = gl_touch(&command, object, 0, size, TOUCH_READ, USE_STORAGE);
    if (span.size)
        memmove(bytes, span.bytes, size);
}

const struct entry gl_shader_entries[] = {
    ENTRY(glCreateShader),
    ENTRY(glCreateProgram),
    ENTRY(glDeleteShader),
    ENTRY(glDeleteProgram),
    ENTRY(glIsShader),
    ENTRY(glShaderSource),
    ENTRY(glGetShaderSource),
    ENTRY(glGetShaderInfoLog),
    ENTRY(glGetProgramInfoLog),
    ENTRY(glCompileShader),
    ENTRY(glLinkProgram),
    ENTRY(glAttachShader),
    ENTRY(glGetShaderiv),
    ENTRY(glGetProgramiv),
    ENTRY(glUseProgram),
    ENTRY(glDispatchCompute),
    ENTRY(glGenQueries),
    ENTRY(glDeleteQueries),
    ENTRY(glIsQuery),
    {"glUniform1ui", set_uniform},
    {"glUniform3ui", set_uniform},
    {0},
};
