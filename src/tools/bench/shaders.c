// Builds the session's GL programs.
#include "session.h"

#include "draw.glsl.h"
#include "step.glsl.h"

#include <stdio.h>

#define GL_STEP "#define MUL 3u\n#define ADD 1u\n"
#define KERNEL "#define MUL 5u\n#define ADD 7u\n"
#define LONG "#define LONG\n"
#define FEEDBACK "#define FEEDBACK\n"
#define TYPED(type, defines)                                                                       \
    {SHADER_DRAW + (type), GL_VERTEX_SHADER, "", draw_glsl},                                       \
        {SHADER_DRAW + (type), GL_FRAGMENT_SHADER, defines "#define FRAGMENT\n", draw_glsl},       \
        {SHADER_COMPUTE_DRAW + (type), GL_COMPUTE_SHADER, defines "#define COMPUTE\n", draw_glsl}, \
    {                                                                                              \
        SHADER_PAINT + (type), GL_COMPUTE_SHADER, defines "#define PAINT\n", draw_glsl             \
    }

static const struct stage {
    enum shader shader;
    GLenum type;
    const char *defines, *source;
} stages[] = {
    {SHADER_GL_STEP, GL_COMPUTE_SHADER, GL_STEP, step_glsl},
    {SHADER_COMPUTE, GL_COMPUTE_SHADER, KERNEL, step_glsl},
    {SHADER_LONG_COMPUTE, GL_COMPUTE_SHADER, KERNEL LONG, step_glsl},
    {SHADER_FEEDBACK, GL_VERTEX_SHADER, KERNEL FEEDBACK, step_glsl},
    {SHADER_LONG_FEEDBACK, GL_VERTEX_SHADER, KERNEL FEEDBACK LONG, step_glsl},
    TYPED(TEXEL_FLOAT, ""),
    TYPED(TEXEL_INT, "#define INT\n"),
    TYPED(TEXEL_UINT, "#define UINT\n"),
};

static bool attach(GLuint program, const struct stage *stage, char *log, GLsizei log_size)
{
    const char *parts[] = {"#version 430 core\n", stage->defines, stage->source};
    GLuint shader = glCreateShader(stage->type);
    GLint compiled = 0;
    glShaderSource(shader, 3, parts, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, log_size, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled;
}

GLuint session_shader(struct session *session, enum shader shader, char reason[REASON_SIZE])
{
    if (session->shaders[shader])
        return session->shaders[shader];
    GLuint program = glCreateProgram();
    char log[REASON_SIZE - 64] = "";
    GLint built = GL_TRUE;
    for (size_t i = 0; i < sizeof stages / sizeof *stages && built; i++) {
        if (stages[i].shader == shader)
            built = attach(program, &stages[i], log, sizeof log);
    }
    if (shader == SHADER_FEEDBACK || shader == SHADER_LONG_FEEDBACK)
        glTransformFeedbackVaryings(program, 1, (const char *[]){"after"}, GL_INTERLEAVED_ATTRIBS);
    if (built) {
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &built);
        glGetProgramInfoLog(program, sizeof log, NULL, log);
    }
    if (!built) {
        snprintf(reason, REASON_SIZE, "a shader did not build: %s", log);
        glDeleteProgram(program);
        return 0;
    }
    session->shaders[shader] = program;
    return program;
}
