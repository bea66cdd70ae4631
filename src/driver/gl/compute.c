#include "driver/gl/compute.h"

static const GLenum stages[SHADER_STAGES] = {
    GL_VERTEX_SHADER,   GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
    GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER,     GL_COMPUTE_SHADER,
};

static GLint program_value(const struct gl *gl, GLuint program, GLenum name)
{
    GLint value = 0;
    gl->fn.GetProgramiv(program, name, &value);
    return value;
}

static clgl_status attach(const struct gl *gl, GLuint program, GLenum stage, const char *defines,
                          const char *source)
{
    const GLchar *parts[] = {gl->es ? "#version 310 es\n" : "#version 430\n",
                             stage == GL_VERTEX_SHADER ? "#define VERTEX_SHADER\n" : "", defines,
                             source};
    const GLuint shader = program ? gl->fn.CreateShader(stage) : 0;
    if (!shader)
        return FAIL(CLGL_ERROR_GL, "GL could not create a program; the context may be lost");
    char log[512] = "";
    GLint compiled = GL_FALSE;
    gl->fn.ShaderSource(shader, COUNT(parts), parts, NULL);
    gl->fn.CompileShader(shader);
    gl->fn.GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled)
        gl->fn.AttachShader(program, shader);
    else
        gl->fn.GetShaderInfoLog(shader, sizeof log, NULL, log);
    gl->fn.DeleteShader(shader);
    return compiled ? CLGL_OK : FAIL(CLGL_ERROR_BUILD, "GL did not compile clgl's shader: %s", log);
}

static clgl_status link_program(const struct gl *gl, GLuint program)
{
    gl->fn.LinkProgram(program);
    if (program_value(gl, program, GL_LINK_STATUS))
        return CLGL_OK;
    char log[512] = "";
    gl->fn.GetProgramInfoLog(program, sizeof log, NULL, log);
    return FAIL(CLGL_ERROR_BUILD, "GL did not compile clgl's shader: %s", log);
}

static clgl_status build(const struct gl *gl, bool draws, const char *defines, const char *source,
                         GLuint *program)
{
    if (!gl->compute)
        return FAIL(CLGL_ERROR_GL_VERSION,
                    "compute shaders need GL 4.3 or ES 3.1; acquire the buffers to use CL instead");
    *program = gl->fn.CreateProgram();
    clgl_status status =
        attach(gl, *program, draws ? GL_VERTEX_SHADER : GL_COMPUTE_SHADER, defines, source);
    if (status == CLGL_OK && draws)
        status = attach(gl, *program, GL_FRAGMENT_SHADER, defines, source);
    if (status == CLGL_OK)
        status = link_program(gl, *program);
    if (status != CLGL_OK) {
        gl->fn.DeleteProgram(*program);
        *program = 0;
    }
    return status;
}

clgl_status clgli_compute_build(const struct gl *gl, const char *defines, const char *source,
                                GLuint *program)
{
    return build(gl, false, defines, source, program);
}

clgl_status clgli_compute_build_draw(const struct gl *gl, const char *defines, const char *source,
                                     GLuint *program)
{
    return build(gl, true, defines, source, program);
}

// Any change of program resets the subroutine uniforms.
static clgl_status save_subroutines(const struct gl *gl, struct compute_state *state)
{
    const GLuint pipeline = state->program ? 0 : gl_binding(gl, GL_PROGRAM_PIPELINE_BINDING);
    for (size_t s = 0; s < SHADER_STAGES; s++) {
        GLint program = (GLint)state->program;
        GLint count = 0;
        if (pipeline && !gl->es)
            gl->fn.GetProgramPipelineiv(pipeline, stages[s], &program);
        // Mesa raises an error when asked for the locations of a stage that the program lacks.
        if (program && !gl->es)
            gl->fn.GetProgramStageiv((GLuint)program, stages[s], GL_ACTIVE_SUBROUTINE_UNIFORMS,
                                     &count);
        if (count > 0)
            gl->fn.GetProgramStageiv((GLuint)program, stages[s],
                                     GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS, &count);
        if (count > MAX_SUBROUTINE_UNIFORMS)
            return FAIL(CLGL_ERROR_GL, "the current program has too many subroutine uniforms to "
                                       "put back; call glUseProgram(0) first");
        state->subroutine_counts[s] = count;
        for (GLint i = 0; i < count; i++)
            gl->fn.GetUniformSubroutineuiv(stages[s], i, &state->subroutines[s][i]);
    }
    return CLGL_OK;
}

clgl_status clgli_compute_begin(const struct gl *gl, GLuint program, struct compute_state *state)
{
    return clgli_compute_begin_with(gl, program, COMPUTE_BINDINGS, state);
}

clgl_status clgli_compute_begin_with(const struct gl *gl, GLuint program, GLuint binding_count,
                                     struct compute_state *state)
{
    assert(binding_count <= MAX_COMPUTE_BINDINGS);
    state->binding_count = binding_count;
    state->program = gl_binding(gl, GL_CURRENT_PROGRAM);
    if (state->program && (program_value(gl, state->program, GL_DELETE_STATUS) ||
                           !program_value(gl, state->program, GL_LINK_STATUS)))
        return FAIL(CLGL_ERROR_GL,
                    "the current program %u is deleted or failed to relink, so it could not be "
                    "put back; call glUseProgram(0) first",
                    state->program);
    TRY(save_subroutines(gl, state));

    state->storage = gl_saved(gl, GL_SHADER_STORAGE_BUFFER_BINDING, gl->fn.IsBuffer);
    for (GLuint i = 0; i < binding_count; i++) {
        gl->fn.GetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, i, &state->bindings[i].name);
        gl->fn.GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, i, &state->bindings[i].start);
        gl->fn.GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, i, &state->bindings[i].size);
    }

    // The program cannot change under running transform feedback.
    state->feedback_running = gl_integer(gl, GL_TRANSFORM_FEEDBACK_ACTIVE) &&
                              !gl_integer(gl, GL_TRANSFORM_FEEDBACK_PAUSED);
    if (state->feedback_running)
        gl->fn.PauseTransformFeedback();
    gl->fn.UseProgram(program);
    return CLGL_OK;
}

void clgli_compute_end(const struct gl *gl, const struct compute_state *state)
{
    gl->fn.UseProgram(state->program);
    for (size_t s = 0; s < SHADER_STAGES; s++)
        if (state->subroutine_counts[s])
            gl->fn.UniformSubroutinesuiv(stages[s], state->subroutine_counts[s],
                                         state->subroutines[s]);
    if (state->feedback_running)
        gl->fn.ResumeTransformFeedback();

    for (GLuint i = 0; i < state->binding_count; i++) {
        GLuint name = (GLuint)state->bindings[i].name;
        if (name && !gl->fn.IsBuffer(name))
            name = 0;
        if (name && state->bindings[i].size > 0)
            gl->fn.BindBufferRange(GL_SHADER_STORAGE_BUFFER, i, name,
                                   (GLintptr)state->bindings[i].start,
                                   (GLsizeiptr)state->bindings[i].size);
        else
            gl->fn.BindBufferBase(GL_SHADER_STORAGE_BUFFER, i, name);
    }
    gl->fn.BindBuffer(GL_SHADER_STORAGE_BUFFER, state->storage);
}
