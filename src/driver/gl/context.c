#include "driver/gl/context.h"

#include "driver/gl/buffer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static GLADapiproc load(void *window, const char *name)
{
    return (GLADapiproc)clgli_window_function(((const struct window *)window)->system, name);
}

static clgl_status no_context(void)
{
    return FAIL(CLGL_ERROR_NO_GL_CONTEXT,
                "no GL context is current on this thread; make it current first");
}

static bool is_recording(const struct gl *gl)
{
    return gl_is_compatibility(gl) && gl_integer(gl, GL_LIST_INDEX) != 0;
}

static clgl_status refuse_list(void)
{
    return FAIL(CLGL_ERROR_GL, "a display list is being recorded, and would take clgl's GL "
                               "commands; call glEndList first");
}

// ES has these under the names of extensions.
static void adopt_extensions(GladGLContext *fn)
{
    fn->BufferStorage = fn->BufferStorageEXT;
    fn->QueryCounter = fn->QueryCounterEXT;
    fn->GetQueryObjectui64v = fn->GetQueryObjectui64vEXT;
    fn->ViewportIndexedfv = fn->ViewportIndexedfvOES;
    if (fn->ES_VERSION_3_2)
        return;
    fn->Enablei = fn->EnableiOES;
    fn->Disablei = fn->DisableiOES;
    fn->ColorMaski = fn->ColorMaskiOES;
}

static clgl_status load_functions(struct gl *gl)
{
    const PFNGLGETSTRINGPROC get_string =
        (PFNGLGETSTRINGPROC)clgli_window_function(gl->window.system, "glGetString");
    const char *version = get_string ? (const char *)get_string(GL_VERSION) : NULL;
    if (!version)
        return FAIL(CLGL_ERROR_GL, "the GL context does not give its version; it may be lost");

    gl->es = strncmp(version, "OpenGL ES", 9) == 0;
    const int loaded = gl->es ? gladLoadGLES2ContextUserPtr(&gl->fn, load, &gl->window)
                              : gladLoadGLContextUserPtr(&gl->fn, load, &gl->window);
    if (!(gl->es ? gl->fn.ES_VERSION_3_1 : gl->fn.VERSION_3_3))
        return FAIL(CLGL_ERROR_GL_VERSION,
                    "the GL context is %.100s; ask the window library for GL 3.3 or ES 3.1",
                    version);
    if (!loaded)
        return FAIL(CLGL_ERROR_GL, "GL's list of extensions could not be read");
    if (gl->es)
        adopt_extensions(&gl->fn);
    return CLGL_OK;
}

static void learn_limits(struct gl *gl)
{
    const char *renderer = (const char *)gl->fn.GetString(GL_RENDERER);
    snprintf(gl->renderer, sizeof gl->renderer, "%s", renderer ? renderer : "");
    gl->compute = (gl->es || gl->fn.VERSION_4_3) && gl->fn.DispatchCompute;
    if (!gl->compute)
        return;

    GLint64 limit = 0;
    gl->fn.GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &limit);
    gl->storage_limit = limit > 0 && limit < INT32_MAX ? (size_t)limit : INT32_MAX;
    gl->storage_alignment =
        max_size((size_t)gl_integer(gl, GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT), 16);
}

clgl_status clgli_gl_open(struct gl *gl)
{
    if (!clgli_window_find(&gl->window))
        return no_context();
    TRY(load_functions(gl));
    if (is_recording(gl))
        return refuse_list();
    learn_limits(gl);
    const char *vendor = (const char *)gl->fn.GetString(GL_VENDOR);
    TRY(clgli_gl_quirks(vendor ? vendor : "", gl->renderer, &gl->quirks));

    gl->mark = gl->fn.CreateShader(GL_VERTEX_SHADER);
    if (!gl->mark)
        return FAIL(CLGL_ERROR_GL, "glCreateShader failed; the GL context may be lost");
    snprintf(gl->mark_text, sizeof gl->mark_text, "// clgl %p %" PRIu64, (void *)gl, clgli_now());
    const GLchar *text = gl->mark_text;
    gl->fn.ShaderSource(gl->mark, 1, &text, NULL);
    return CLGL_OK;
}

void clgli_gl_close(struct gl *gl, bool current)
{
    if (current && gl->mark)
        gl->fn.DeleteShader(gl->mark);
}

static bool has_mark(const struct gl *gl)
{
    if (!gl->fn.IsShader(gl->mark))
        return false;
    char text[sizeof gl->mark_text] = "";
    gl->fn.GetShaderSource(gl->mark, sizeof text, NULL, text);
    return strcmp(text, gl->mark_text) == 0;
}

static void *sharing_context(const struct gl *gl)
{
    void *context = gl->mark ? gl->window.system->fn.get_context() : NULL;
    return context && has_mark(gl) ? context : NULL;
}

bool clgli_gl_takes_commands(const struct gl *gl)
{
    return has_mark(gl) && !is_recording(gl);
}

void *clgli_gl_current(const struct gl *gl)
{
    void *context = sharing_context(gl);
    return context && !is_recording(gl) ? context : NULL;
}

clgl_status clgli_gl_explain_absence(const struct gl *gl)
{
    if (sharing_context(gl))
        return refuse_list();
    struct window other;
    if (!clgli_window_find(&other))
        return no_context();
    return FAIL(CLGL_ERROR_WRONG_GL_CONTEXT,
                "the current GL context shares no objects with the bridge's; make that one "
                "current, or create a bridge for this one");
}

void clgli_gl_finish(const struct gl *gl)
{
    if (gl->quirks.early_fences && clgli_buffer_await_work(gl))
        return;
    gl->fn.Finish();
}

void clgli_gl_barrier_but_updates(const struct gl *gl)
{
    GLbitfield bits = GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_ELEMENT_ARRAY_BARRIER_BIT |
                      GL_UNIFORM_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT |
                      GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |
                      GL_PIXEL_BUFFER_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT |
                      GL_FRAMEBUFFER_BARRIER_BIT | GL_TRANSFORM_FEEDBACK_BARRIER_BIT |
                      GL_ATOMIC_COUNTER_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT;
    if (gl->fn.VERSION_4_4)
        bits |= GL_QUERY_BUFFER_BARRIER_BIT | GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT;
    gl->fn.MemoryBarrier(bits);
}

bool clgli_gl_has_uuid(const struct gl *gl, const uint8_t *uuid)
{
    static const GLubyte none[GL_UUID_SIZE_EXT];
    if (!gl->fn.GetUnsignedBytei_vEXT || memcmp(uuid, none, sizeof none) == 0)
        return false;
    const GLuint count = (GLuint)gl_integer(gl, GL_NUM_DEVICE_UUIDS_EXT);
    for (GLuint i = 0; i < count; i++) {
        GLubyte own[GL_UUID_SIZE_EXT] = {0};
        gl->fn.GetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, i, own);
        if (memcmp(own, uuid, sizeof own) == 0)
            return true;
    }
    return false;
}
