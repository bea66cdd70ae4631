// Whatever GL state the application has, every call works and leaves it as it was.
#include "checked_image.h"
#include "checked_patterns.h"
#include "gl_state.h"
#include "suite.h"

enum {
    MAX_BUFFERS = 4,
    MAX_IMAGES = 10,
};

enum hazard {
    NEW_BRIDGE = 1 << 0,       // clgl then sets itself up under the state too
    ERROR_PENDING = 1 << 1,    // the driver may keep only one error, so it would hide one of clgl's
    PROGRAM_IS_STUCK = 1 << 2, // it cannot be changed and put back, so GL cannot reduce
    DRAWS_ARE_DISCARDED = 1 << 3,
};

// The GL objects are made before the state is disturbed, and checked after it is reset.
struct workout {
    unsigned hazards;
    struct gl_state before;
    struct cl_side own_cl_side, *cl;
    struct checked_buffer buffers[MAX_BUFFERS];
    struct checked_image images[MAX_IMAGES];
    size_t image_count;
    struct checked_readback readback;
};

static void check_unchanged(const struct workout *w, const char *call)
{
    if (w->hazards & ERROR_PENDING)
        REQUIRE(glGetError() == GL_INVALID_ENUM, "%s took the pending error", call);
    GLenum error = glGetError();
    REQUIRE(error == GL_NO_ERROR, "%s left GL error 0x%04x", call, error);
    require_gl_state(&w->before, call);
    NO_GL_ERROR();
    if (w->hazards & ERROR_PENDING)
        glEnable(GL_NONE);
}

#define UNCHANGED_BY(w, call) (call, check_unchanged(w, #call))

static void prepare(struct workout *w, unsigned hazards)
{
    *w = (struct workout){.hazards = hazards};
    w->cl = hazards & NEW_BRIDGE ? &w->own_cl_side : &suite.cl;
    // clgl may copy the large ones with a shader.
    w->buffers[0] = buffer_in_gl(w->cl, WRAPPED, 3001);
    w->buffers[1] = buffer_in_gl(w->cl, WRAPPED, MIB + 260);

    struct shape renderbuffer = {GL_RENDERBUFFER, 33, 9, 1, 0};
    struct checked_image *next = w->images;
    *next++ = image_in_gl(w->cl, GL_RGBA8, odd_plane);
    *next++ = image_in_gl(w->cl, GL_RGB8, odd_plane);
    *next++ = image_in_gl(w->cl, GL_R11F_G11F_B10F, odd_plane);
    if (!(hazards & PROGRAM_IS_STUCK) || !gl_is_es())
        *next++ = image_in_gl(w->cl, GL_DEPTH_COMPONENT24, odd_plane);
    *next++ = image_in_gl(w->cl, GL_RGB5_A1, odd_plane);
    if (!(hazards & DRAWS_ARE_DISCARDED) || gl_has(4, 3))
        *next++ = image_in_gl(w->cl, GL_SRGB8_ALPHA8, renderbuffer);
    if (!gl_is_es()) {
        *next++ = image_in_gl(w->cl, GL_R16F, (struct shape){GL_TEXTURE_3D, 7, 5, 3, 0});
        *next++ = image_in_gl(w->cl, GL_DEPTH24_STENCIL8, odd_plane);
        if (!(hazards & DRAWS_ARE_DISCARDED) || gl_has(4, 3))
            *next++ = image_in_gl(w->cl, GL_RGBA32F, renderbuffer);
    }
    w->image_count = (size_t)(next - w->images);
}

static void reduce_in_gl(struct workout *w)
{
    struct checked_buffer *buffer = &w->buffers[0];
    clgl_reduce_desc desc = {.op = CLGL_REDUCE_SUM, .type = CLGL_SCALAR_UINT, .count = 700};
    if (w->hazards & (PROGRAM_IS_STUCK | DRAWS_ARE_DISCARDED)) {
        desc.input = desc.output = buffer->object;
        UNCHANGED_BY(w, GIVES(CLGL_ERROR_GL, clgl_reduce(w->cl->bridge, &desc)));
    } else {
        UNCHANGED_BY(w, buffer_reduce(buffer, buffer, desc));
    }
}

static void work_buffers(struct workout *w)
{
    UNCHANGED_BY(w, buffer_share(&w->buffers[0], CLGL_ROUTE_AUTO, 0));
    UNCHANGED_BY(w, buffer_share(&w->buffers[1], CLGL_ROUTE_AUTO, 0));
    UNCHANGED_BY(w, w->buffers[2] = buffer_create(w->cl, CREATED, 777));
    UNCHANGED_BY(w, w->buffers[3] = buffer_create(w->cl, CREATED, MIB + 4));
    UNCHANGED_BY(w, buffer_resize(&w->buffers[3], MIB + 4000));
    UNCHANGED_BY(w, OK(clgl_refresh(w->buffers[1].object)));
    UNCHANGED_BY(w, w->readback = checked_readback_open(w->cl, 4000, 2));
    if (gl_has_compute())
        reduce_in_gl(w);

    UNCHANGED_BY(w, buffers_acquire(w->buffers, MAX_BUFFERS));
    for (size_t i = 0; i < MAX_BUFFERS; i++)
        buffer_cl_step(&w->buffers[i]);
    UNCHANGED_BY(w, checked_readback_request(&w->readback, &w->buffers[2], 0, 0));
    UNCHANGED_BY(w, buffers_release(w->buffers, MAX_BUFFERS));
    UNCHANGED_BY(w, checked_readback_request(&w->readback, &w->buffers[0], 1, 0));
    UNCHANGED_BY(w, checked_readback_drain(&w->readback));
    UNCHANGED_BY(w, checked_readback_close(&w->readback));
}

static void work_images(struct workout *w)
{
    for (size_t i = 0; i < w->image_count; i++)
        UNCHANGED_BY(w, image_share(&w->images[i]));
    struct checked_image *created = &w->images[w->image_count++];
    UNCHANGED_BY(w, *created = image_create(w->cl, GL_RG8, odd_plane));
    UNCHANGED_BY(w, OK(clgl_refresh(w->images[0].object)));
    for (size_t i = 0; i < w->image_count; i++) {
        UNCHANGED_BY(w, image_acquire(&w->images[i], CLGL_READ_WRITE));
        image_check_cl(&w->images[i]);
        image_cl_write(&w->images[i]);
        UNCHANGED_BY(w, image_release(&w->images[i]));
    }
    UNCHANGED_BY(w, image_resize(created, 21, 19, 1));
}

static void work_a_ring(struct workout *w)
{
    clgl_ring *ring = NULL;
    clgl_slot slot;
    clgl_ring_desc desc = {.object.size = 100, .depth = 2};
    UNCHANGED_BY(w, OK(clgl_create_ring(w->cl->bridge, &desc, &ring)));
    for (int frame = 0; frame < 3; frame++) {
        UNCHANGED_BY(w, fill_by_frame(w->cl, ring, 0));
        UNCHANGED_BY(w, OK(clgl_ring_begin_draw(ring, 0, &slot)));
        UNCHANGED_BY(w, OK(clgl_ring_end_draw(ring)));
    }
    UNCHANGED_BY(w, clgl_destroy_ring(ring));
}

static void work(struct workout *w)
{
    record_gl_state(&w->before);
    NO_GL_ERROR();
    if (w->hazards & ERROR_PENDING)
        glEnable(GL_NONE);
    if (w->hazards & NEW_BRIDGE) {
        clgl_params params = {
            .flags = w->hazards & DRAWS_ARE_DISCARDED ? 0 : CLGL_NO_CONDITIONAL_RENDER};
        UNCHANGED_BY(w, cl_side_open(w->cl, &params));
        UNCHANGED_BY(w, OK(clgl_check_method(w->cl->bridge, CLGL_ROUTE_COPY, 0, NULL)));
        assert_int_equal(clgl_default_route(w->cl->bridge), clgl_default_route(suite.cl.bridge));
    }
    work_buffers(w);
    work_images(w);
    work_a_ring(w);

    struct checked_buffer spare;
    UNCHANGED_BY(w, spare = buffer_create(w->cl, CREATED, 100));
    UNCHANGED_BY(w, buffers_acquire(&spare, 1));
    UNCHANGED_BY(w, buffer_destroy(&spare));
    glGetError();
}

static void verify(struct workout *w)
{
    NO_GL_ERROR();
    reset_gl_state();
    for (size_t i = 0; i < MAX_BUFFERS; i++)
        buffer_finish(&w->buffers[i]);
    for (size_t i = 0; i < w->image_count; i++)
        image_finish(&w->images[i]);

    disturb_bindings();
    record_gl_state(&w->before);
    w->hazards &= ~(unsigned)ERROR_PENDING;
    UNCHANGED_BY(w, cl_side_close(&w->own_cl_side));
}

static void work_under(void (*disturb)(void), unsigned hazards)
{
    struct workout w;
    prepare(&w, hazards);
    disturb();
    work(&w);
    verify(&w);
}

static void disturb_everything(void)
{
    GLuint program = gl_feedback_program();
    disturb_bindings();
    disturb_pixel_store();
    disturb_fragment_operations();
    if (suite.profile == CONTEXT_COMPATIBILITY)
        disturb_pixel_transfer();
    glUseProgram(program);
}

static void pixel_store(UNUSED void **state)
{
    work_under(disturb_pixel_store, 0);
}

static void pixel_transfer(UNUSED void **state)
{
    skip_unless(suite.profile == CONTEXT_COMPATIBILITY, "the compatibility profile");
    work_under(disturb_pixel_transfer, 0);
}

static void bindings(UNUSED void **state)
{
    work_under(disturb_bindings, 0);
}

static void discard_scissor_and_masks(UNUSED void **state)
{
    work_under(disturb_fragment_operations, 0);
}

static void a_pending_error_and_an_occlusion_query(UNUSED void **state)
{
    struct workout w;
    prepare(&w, ERROR_PENDING | NEW_BRIDGE);
    GLuint query = 0, any_passed = GL_TRUE;
    glGenQueries(1, &query);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    disturb_everything();
    work(&w);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &any_passed);
    glDeleteQueries(1, &query);
    assert_false(any_passed);
    verify(&w);
}

static void a_program_pipeline(UNUSED void **state)
{
    skip_unless(gl_has_compute(), "compute shaders");
    struct workout w;
    prepare(&w, 0);
    GLuint program = glCreateProgram(), pipeline = 0;
    glProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
    gl_attach(program, GL_COMPUTE_SHADER, 430, "layout(local_size_x = 1) in; void main() {}");
    gl_link(program);
    glGenProgramPipelines(1, &pipeline);
    glUseProgramStages(pipeline, GL_COMPUTE_SHADER_BIT, program);
    glBindProgramPipeline(pipeline);
    work(&w);

    GLint stage = 0;
    glGetProgramPipelineiv(pipeline, GL_COMPUTE_SHADER, &stage);
    glDeleteProgramPipelines(1, &pipeline);
    glDeleteProgram(program);
    assert_int_equal(stage, program);
    verify(&w);
}

static GLuint use_vertex_shader(int version, const char *source)
{
    GLuint program = glCreateProgram();
    gl_attach(program, GL_VERTEX_SHADER, version, source);
    gl_attach(program, GL_FRAGMENT_SHADER, version, "out vec4 c; void main() { c = vec4(1.0); }");
    gl_link(program);
    glUseProgram(program);
    return program;
}

static void subroutine_uniforms(UNUSED void **state)
{
    skip_unless(gl_has(4, 0), "GL 4.0");
    struct workout w;
    prepare(&w, 0);
    GLuint program = use_vertex_shader(400, "subroutine float pick();\n"
                                            "subroutine(pick) float one() { return 1.0; }\n"
                                            "subroutine(pick) float two() { return 2.0; }\n"
                                            "subroutine uniform pick choice;\n"
                                            "void main() { gl_Position = vec4(choice()); }\n");
    GLuint usual = 0, other = glGetSubroutineIndex(program, GL_VERTEX_SHADER, "one");
    glGetUniformSubroutineuiv(GL_VERTEX_SHADER, 0, &usual);
    if (other == usual)
        other = glGetSubroutineIndex(program, GL_VERTEX_SHADER, "two");
    glUniformSubroutinesuiv(GL_VERTEX_SHADER, 1, &other);
    work(&w);
    glDeleteProgram(program);
    verify(&w);
}

// It lives only for as long as it stays current.
static void use_a_deleted_program(void)
{
    glDeleteProgram(use_vertex_shader(330, "void main() { gl_Position = vec4(1.0); }"));
}

static void a_program_flagged_for_deletion(UNUSED void **state)
{
    work_under(use_a_deleted_program, PROGRAM_IS_STUCK);
}

// Words captured before and after must lie side by side, with nothing of clgl's between.
static void active_transform_feedback(UNUSED void **state)
{
    uint32_t words[4] = {0};
    struct workout w;
    prepare(&w, 0);
    GLuint program = gl_feedback_program(), buffer = gl_buffer(sizeof words, words);
    glUseProgram(program);
    glUniform1ui(glGetUniformLocation(program, "factor"), 0);
    glUniform1ui(glGetUniformLocation(program, "spins"), 0);
    glUniform1ui(glGetUniformLocation(program, "key"), 7);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    // A compatibility context may draw nothing without this array.
    GLuint source = gl_buffer(sizeof words, words);
    glBindBuffer(GL_ARRAY_BUFFER, source);
    glVertexAttribIPointer(0, 1, GL_UNSIGNED_INT, 0, NULL);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    glEnableVertexAttribArray(0);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, 1);
    work(&w);
    glUniform1ui(glGetUniformLocation(program, "key"), 9);
    glDrawArrays(GL_POINTS, 0, 1);
    glEndTransformFeedback();
    glDisableVertexAttribArray(0);

    gl_read(buffer, 0, sizeof words, words);
    glDeleteBuffers(1, &buffer);
    glDeleteBuffers(1, &source);
    require_same_bytes(words, (uint32_t[4]){7, 9}, sizeof words, "in the captured words");
    verify(&w);
}

// A profiler's queries are no reason to change the way of copying.
static void timer_queries(UNUSED void **state)
{
    skip_unless(!gl_is_es(), "desktop GL");
    struct workout w;
    prepare(&w, 0);
    GLuint queries[2];
    glGenQueries(2, queries);
    glQueryCounter(queries[0], GL_TIMESTAMP);
    glBeginQuery(GL_TIME_ELAPSED, queries[1]);
    work(&w);
    glEndQuery(GL_TIME_ELAPSED);
    glDeleteQueries(2, queries);
    verify(&w);
}

static void a_failing_conditional_render(UNUSED void **state)
{
    skip_unless(!cl_is_inline(&suite.cl), "kernels that GL cannot discard; see the topic inline");
    skip_unless(!gl_is_es(), "desktop GL");
    struct workout w;
    prepare(&w, DRAWS_ARE_DISCARDED | NEW_BRIDGE);
    GLuint query = 0;
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glEndQuery(GL_SAMPLES_PASSED);
    disturb_everything();
    glBeginConditionalRender(query, GL_QUERY_WAIT);
    work(&w);
    // An error, were it no longer in force.
    glEndConditionalRender();
    NO_GL_ERROR();
    glDeleteQueries(1, &query);
    verify(&w);
}

static void reversed_rows(UNUSED void **state)
{
    const GLenum reverse_row_order = 0x93A4; // of GL_ANGLE_pack_reverse_row_order
    struct checked_image image = image_wrap(&suite.cl, GL_RGBA8, odd_plane);
    image_gl_write(&image);
    glPixelStorei(reverse_row_order, GL_TRUE);
    const bool known = glGetError() == GL_NO_ERROR;
    image_acquire(&image, CLGL_READ_WRITE);
    image_release(&image);
    if (known) {
        const GLint after = gl_integer(reverse_row_order);
        glPixelStorei(reverse_row_order, GL_FALSE);
        assert_true(after);
    }
    image_finish(&image);
    skip_unless(known, "GL_ANGLE_pack_reverse_row_order");
}

// Such a name cannot be bound again, and nothing of clgl's may be left in its place.
static void bindings_that_another_context_deleted(UNUSED void **state)
{
    struct checked_image image = image_wrap(&suite.cl, GL_RGBA8, odd_plane);
    struct checked_buffer buffer = buffer_create(&suite.cl, CREATED, 4000);
    struct gl_side other;
    image_gl_write(&image);
    gl_side_open(&other, &suite.gl);
    gl_side_use(&suite.gl);
    GLuint texture = 0, name = gl_buffer(64, NULL);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, name);
    if (gl_has_compute())
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, name);
    glFinish();
    gl_side_use(&other);
    glDeleteTextures(1, &texture);
    glDeleteBuffers(1, &name);
    gl_side_close(&other);
    gl_side_use(&suite.gl);

    image_acquire(&image, CLGL_READ_WRITE);
    image_release(&image);
    NO_GL_ERROR();
    GLint bound = gl_integer(GL_TEXTURE_BINDING_2D);
    assert_true(bound == 0 || (GLuint)bound == texture);
    if (gl_has_compute()) {
        buffer_reduce(
            &buffer, &buffer,
            (clgl_reduce_desc){.op = CLGL_REDUCE_SUM, .type = CLGL_SCALAR_UINT, .count = 700});
        NO_GL_ERROR();
        glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, 0, &bound);
        assert_true(bound == 0 || (GLuint)bound == name);
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    buffer_finish(&buffer);
    image_finish(&image);
}

TOPIC(state, TEST(pixel_store), TEST(pixel_transfer), TEST(bindings),
      TEST(discard_scissor_and_masks), TEST(a_pending_error_and_an_occlusion_query),
      TEST(a_program_pipeline), TEST(subroutine_uniforms), TEST(a_program_flagged_for_deletion),
      TEST(active_transform_feedback), TEST(timer_queries), TEST(a_failing_conditional_render),
      TEST(reversed_rows), TEST(bindings_that_another_context_deleted));
