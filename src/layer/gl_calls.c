#include "gl_calls.h"

#include <string.h>

bool gl_calls_load(struct gl_calls *gl, const struct gl_system *system)
{
    bool complete = true;
#define LOAD(name, type)                                                                           \
    gl->name = (type)system->function("gl" #name);                                                 \
    complete = complete && gl->name;
    GL_CALLS(LOAD)
#undef LOAD
    return complete;
}

// Old contexts answer GL_MAJOR_VERSION with an error, which the program would find.
int gl_version(const struct gl_calls *gl)
{
    const char *text = (const char *)gl->GetString(GL_VERSION);
    const char *dot = text ? strchr(text, '.') : NULL;
    if (!dot || dot == text)
        return 0;
    int version = (dot[-1] - '0') * 10 + (dot[1] - '0');
    return strncmp(text, "OpenGL ES", strlen("OpenGL ES")) == 0 ? -version : version;
}

int gl_dialect(const struct gl_calls *gl)
{
    int version = gl_version(gl);
    GLint profile = 0, flags = 0;
    if (version >= 32) {
        gl->GetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
        gl->GetIntegerv(GL_CONTEXT_FLAGS, &flags);
    }
    bool has_old_calls = (profile & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) &&
                         !(flags & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT);
    return 2 * version + has_old_calls;
}

bool gl_version_suffices(int version)
{
    return version >= 33 || version <= -31;
}

void gl_await(const struct gl_calls *gl, GLsync fence)
{
    const GLuint64 second = 1000000000;
    while (gl->ClientWaitSync(fence, 0, second) == GL_TIMEOUT_EXPIRED)
        continue;
}
