// The device is right whatever GL's state is, and leaves it as it was.
#include "gl_calls.h"
#include "helpers.h"

enum {
    UNITS = 3,
    SIDE = 2,
};

static const GLenum plain[] = {
    GL_CURRENT_PROGRAM,
    GL_ACTIVE_TEXTURE,
    GL_SHADER_STORAGE_BUFFER_BINDING,
    GL_COPY_READ_BUFFER_BINDING,
    GL_COPY_WRITE_BUFFER_BINDING,
    GL_PIXEL_PACK_BUFFER_BINDING,
    GL_PIXEL_UNPACK_BUFFER_BINDING,
    GL_QUERY_BUFFER_BINDING,
    GL_PACK_ROW_LENGTH,
    GL_UNPACK_SKIP_PIXELS,
    GL_UNPACK_SWAP_BYTES,
    GL_TRANSFORM_FEEDBACK_ACTIVE,
    GL_TRANSFORM_FEEDBACK_PAUSED,
};
static const GLenum indexed[] = {
    GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
    GL_SHADER_STORAGE_BUFFER_SIZE,    GL_IMAGE_BINDING_NAME,
    GL_IMAGE_BINDING_LEVEL,           GL_IMAGE_BINDING_LAYERED,
    GL_IMAGE_BINDING_ACCESS,          GL_IMAGE_BINDING_FORMAT,
};
static const GLenum parameters[] = {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAX_LEVEL,
                                    GL_TEXTURE_SWIZZLE_R};

struct gl_state {
    GLint plain[COUNT(plain)];
    GLint64 indexed[UNITS][COUNT(indexed)];
    GLint textures[UNITS], samplers[UNITS], parameters[UNITS][COUNT(parameters)];
    GLuint subroutine;
};

static void record(struct gl_state *state)
{
    memset(state, 0, sizeof *state);
    for (size_t i = 0; i < COUNT(plain); i++)
        glGetIntegerv(plain[i], &state->plain[i]);
    for (GLuint unit = 0; unit < UNITS; unit++) {
        for (size_t i = 0; i < COUNT(indexed); i++)
            glGetInteger64i_v(indexed[i], unit, &state->indexed[unit][i]);
        glActiveTexture(GL_TEXTURE0 + unit);
        glGetIntegerv(GL_TEXTURE_BINDING_2D, &state->textures[unit]);
        glGetIntegerv(GL_SAMPLER_BINDING, &state->samplers[unit]);
        for (size_t i = 0; i < COUNT(parameters); i++)
            glGetTexParameteriv(GL_TEXTURE_2D, parameters[i], &state->parameters[unit][i]);
    }
    glActiveTexture((GLenum)state->plain[1]);
    glGetUniformSubroutineuiv(GL_VERTEX_SHADER, 0, &state->subroutine);
}

static GLuint use_drawing_program(void)
{
    const char *source = "#version 430\n"
                         "subroutine float choice(); subroutine uniform choice chosen;\n"
                         "layout(index = 0) subroutine(choice) float a() { return 1.0; }\n"
                         "layout(index = 1) subroutine(choice) float b() { return 2.0; }\n"
                         "out float value; void main() { value = chosen(); }";
    const GLuint program = glCreateProgram(), shader = glCreateShader(GL_VERTEX_SHADER);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glTransformFeedbackVaryings(program, 1, (const char *[]){"value"}, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    glUseProgram(program);
    glUniformSubroutinesuiv(GL_VERTEX_SHADER, 1, &(GLuint){1});
    return program;
}

static void disturb(GLuint in, GLuint out)
{
    static const GLenum targets[] = {GL_SHADER_STORAGE_BUFFER, GL_COPY_READ_BUFFER,
                                     GL_COPY_WRITE_BUFFER,     GL_PIXEL_PACK_BUFFER,
                                     GL_PIXEL_UNPACK_BUFFER,   GL_QUERY_BUFFER};
    GLuint buffers[2], sampler;
    const GLuint textures[UNITS] = {new_texture(SIDE, NULL), in, out};
    glGenBuffers(2, buffers);
    glGenSamplers(1, &sampler);
    for (size_t i = 0; i < 2; i++) {
        glBindBuffer(GL_ARRAY_BUFFER, buffers[i]);
        glBufferData(GL_ARRAY_BUFFER, 4096, NULL, GL_STATIC_DRAW);
    }
    for (GLuint unit = 0; unit < UNITS; unit++) {
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, unit, buffers[1], 256 * (GLintptr)unit, 64);
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, textures[unit]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_R, GL_ZERO);
        glBindSampler(unit, sampler);
        glBindImageTexture(unit, textures[0], 1, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
    }
    for (size_t i = 0; i < COUNT(targets); i++)
        glBindBuffer(targets[i], buffers[0]);
    glPixelStorei(GL_PACK_ROW_LENGTH, 77);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 3);
    glPixelStorei(GL_UNPACK_SWAP_BYTES, 1);
    glEnable(GL_RASTERIZER_DISCARD);
    use_drawing_program();
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffers[1]);
    glBeginTransformFeedback(GL_POINTS);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static void everything_runs_in_any_state(void **state)
{
    (void)state;
    if (!GLAD_GL_VERSION_4_4)
        skip();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    CL(clReleaseMemObject(buffer.mem));
    close_cl();
    const GLuint in = new_texture(SIDE, NULL), out = new_texture(SIDE, NULL);
    disturb(in, out);
    struct gl_state before, after;
    record(&before);
    glEnable(GL_RGBA);
    const long errors_taken = gl_calls.errors_taken;

    open_cl(fx.properties);
    CL(clReleaseCommandQueue(fx.queue));
    fx.queue = clCreateCommandQueue(fx.context, fx.device, CL_QUEUE_PROFILING_ENABLE, NULL);
    buffer.mem = clCreateFromGLBuffer(fx.context, 0, buffer.name, NULL);
    const cl_mem all[] = {share_texture(in, 0), share_texture(out, 0), buffer.mem};
    const size_t zero[3] = {0}, whole[3] = {SIDE, SIDE, 1};
    const uint32_t texels[] = {0x01020304, 0x11121314, 0x21222324, 0x31323334};
    uint32_t seen[COUNT(texels)];
    cl_event written;
    CL(clEnqueueAcquireGLObjects(fx.queue, 3, all, 0, NULL, NULL));
    CL(clEnqueueWriteImage(fx.queue, all[0], CL_TRUE, zero, whole, 0, 0, texels, 0, NULL,
                           &written));
    invert(all[0], all[1], SIDE);
    CL(clEnqueueReadImage(fx.queue, all[1], CL_TRUE, zero, whole, 0, 0, seen, 0, NULL, NULL));
    for (size_t i = 0; i < COUNT(texels); i++)
        assert_int_equal(seen[i], ~texels[i]);
    use_kernel("advance");
    CL(enqueue_step(&buffer, buffer.mem, NULL));
    assert_cl_has_it(&buffer, buffer.mem);
    CL(clEnqueueReleaseGLObjects(fx.queue, 3, all, 0, NULL, NULL));
    for (size_t i = 0; i < COUNT(all); i++)
        CL(clReleaseMemObject(all[i]));
    CL(clReleaseEvent(written));
    close_cl();

    assert_int_equal(gl_calls.errors_taken, errors_taken);
    assert_int_equal(glGetError(), GL_INVALID_ENUM);
    record(&after);
    assert_memory_equal(&after, &before, sizeof before);
    glEndTransformFeedback();
}

// A change of program would free it, so the launch goes to the device's own context.
static void a_deleted_program_stays_current(void **state)
{
    (void)state;
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    const GLuint program = use_drawing_program();
    glDeleteProgram(program);
    use_kernel("advance");
    round_trip(&buffer);
    round_trip(&buffer);
    assert_gl_has_it(&buffer);
    assert_true(glIsProgram(program));
    CL(clReleaseMemObject(buffer.mem));

    go_one_thread();
    cl_mem plain_buffer = new_buffer(4, NULL);
    use_kernel("advance");
    SET(0, plain_buffer);
    assert_int_equal(launch(1, NULL), CL_OUT_OF_RESOURCES);
    assert_told("glUseProgram(0)");
    assert_true(glIsProgram(program));
    CL(clReleaseMemObject(plain_buffer));
}

TOPIC(state, TEST(everything_runs_in_any_state), TEST(a_deleted_program_stays_current))
