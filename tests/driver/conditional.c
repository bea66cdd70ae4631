// Under conditional rendering, each call gives the right values or says that it was discarded.
#include "checked_image.h"
#include "checked_patterns.h"
#include "suite.h"

enum condition {
    PASSES,
    FAILS,
};

static GLuint query;

static void make_query(enum condition condition)
{
    skip_unless(!gl_is_es(), "desktop GL");
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    if (condition == PASSES) {
        GLuint program = glCreateProgram();
        gl_attach(program, GL_VERTEX_SHADER, 330,
                  "void main() { gl_Position = vec4(0.25, 0.25, 0.0, 1.0); }");
        gl_attach(program, GL_FRAGMENT_SHADER, 330, "out vec4 c; void main() { c = vec4(1.0); }");
        gl_link(program);
        glUseProgram(program);
        glViewport(0, 0, 4, 4);
        glDrawArrays(GL_POINTS, 0, 1);
        glUseProgram(0);
        glDeleteProgram(program);
    }
    glEndQuery(GL_SAMPLES_PASSED);
    GLuint samples = 0;
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
    assert_int_equal(samples > 0, condition == PASSES);
}

static void a_reduction_in_gl(void **state)
{
    skip_unless(gl_has_compute(), "compute shaders");
    make_query(ARGUMENT(enum condition));
    struct checked_buffer buffer = buffer_create(&suite.cl, CREATED, 4000);
    for (clgl_reduce_op op = CLGL_REDUCE_MIN; op <= CLGL_REDUCE_SUM; op++) {
        clgl_reduce_desc desc = {.op = op, .type = CLGL_SCALAR_UINT, .count = 1000};
        desc.input = desc.output = buffer.object;
        glBeginConditionalRender(query, GL_QUERY_WAIT);
        if (ARGUMENT(enum condition) == PASSES) {
            buffer_reduce(&buffer, &buffer, desc);
        } else {
            GIVES(CLGL_ERROR_GL, clgl_reduce(suite.cl.bridge, &desc));
            REQUIRE_TEXT(clgl_last_error(), "glEndConditionalRender");
        }
        glEndConditionalRender();
        buffer_check(&buffer);
    }
    glDeleteQueries(1, &query);
    buffer_finish(&buffer);
}

static void only_a_reduction_that_may_be_discarded_waits(UNUSED void **state)
{
    skip_unless(gl_has_compute(), "compute shaders");
    make_query(FAILS);
    for (int promised = 0; promised < 2; promised++) {
        struct cl_side cl;
        cl_side_open(&cl, &(clgl_params){.flags = promised ? CLGL_NO_CONDITIONAL_RENDER : 0});
        struct checked_buffer buffer = buffer_create(&cl, CREATED, 400);
        clgl_stats before, after;
        OK(clgl_get_stats(cl.bridge, &before));
        buffer_reduce(&buffer, &buffer, (clgl_reduce_desc){.type = CLGL_SCALAR_UINT, .count = 100});
        OK(clgl_get_stats(cl.bridge, &after));
        assert_int_equal(after.host_waits - before.host_waits, !promised);
        buffer_finish(&buffer);
        cl_side_close(&cl);
    }
    glDeleteQueries(1, &query);
}

// Mesa never gives a name out twice, so looking for queries must not be taken for having some.
static void a_context_with_no_query_never_waits(UNUSED void **state)
{
    skip_unless(gl_has_compute(), "compute shaders");
    struct gl_side gl;
    gl_side_open(&gl, &suite.gl);
    clgl_reduce_desc desc = {.type = CLGL_SCALAR_UINT, .count = 1};
    OK(clgl_create_buffer(suite.cl.bridge, 4, NULL, &desc.input));
    desc.output = desc.input;
    clgl_reset_stats(suite.cl.bridge);
    for (int frame = 0; frame < 4200; frame++)
        OK(clgl_reduce(suite.cl.bridge, &desc));
    clgl_stats stats;
    OK(clgl_get_stats(suite.cl.bridge, &stats));
    assert_int_equal(stats.host_waits, 0);

    if (!gl_is_es()) {
        make_query(FAILS);
        glBeginConditionalRender(query, GL_QUERY_WAIT);
        for (int frame = 0; frame < 2; frame++)
            GIVES(CLGL_ERROR_GL, clgl_reduce(suite.cl.bridge, &desc));
        glEndConditionalRender();
    }
    clgl_destroy_object(desc.input);
    gl_side_close(&gl);
    gl_side_use(&suite.gl);
}

// Only a blit may be refused, and then the image stays acquired, with the kernel's writes.
static void hand_over_an_image(size_t index, uint32_t condition)
{
    const struct format *format = format_at(index / 2);
    const GLenum target = index % 2 ? GL_RENDERBUFFER : GL_TEXTURE_2D;
    if (!(index % 2 ? gl_renders_to : gl_has_format)(format))
        return;
    set_case("%s %s", format->name, index % 2 ? "renderbuffer" : "texture");
    struct checked_image image =
        image_wrap(&suite.cl, format->gl, (struct shape){target, 9, 5, 1, 0});
    image_gl_write(&image);

    glBeginConditionalRender(query, GL_QUERY_WAIT);
    image_acquire(&image, CLGL_READ_WRITE);
    glEndConditionalRender();
    image_check_cl(&image);
    image_cl_write(&image);
    glBeginConditionalRender(query, GL_QUERY_WAIT);
    clgl_status status = clgl_release(suite.cl.bridge, &(clgl_use){.object = image.object}, 1);
    glEndConditionalRender();
    if (status != CLGL_OK) {
        assert_int_equal(status, CLGL_ERROR_GL);
        REQUIRE_TEXT(clgl_last_error(), "glEndConditionalRender");
        REQUIRE(condition == FAILS && target == GL_RENDERBUFFER && !gl_has(4, 3), "it was refused");
        image_release(&image);
    }
    image_finish(&image);
}

static void images_of_every_format(void **state)
{
    make_query(ARGUMENT(enum condition));
    run_cases(hand_over_an_image, 2 * format_count(), ARGUMENT(enum condition));
    glDeleteQueries(1, &query);
}

TOPIC(conditional, TEST_WITH(a_reduction_in_gl, PASSES), TEST_WITH(a_reduction_in_gl, FAILS),
      TEST(only_a_reduction_that_may_be_discarded_waits), TEST(a_context_with_no_query_never_waits),
      TEST_WITH(images_of_every_format, PASSES), TEST_WITH(images_of_every_format, FAILS));
