// Whatever GL state the application has, every call works and leaves it as it was.
#include "gl_state.h"
#include "models.h"
#include "picture.h"
#include "suite.h"

enum {
    MOST_TWINS = 4,
    MOST_PICTURES = 8,
};

enum hazard {
    NEW_BRIDGE = 1 << 0,       // clgl then sets itself up under the state too
    ERROR_PENDING = 1 << 1,    // the driver may keep only one error, so it would hide one of clgl's
    PROGRAM_IS_STUCK = 1 << 2, // it cannot be changed and put back, so GL cannot reduce
    DRAWS_ARE_DISCARDED = 1 << 3,
};

// The GL objects are made before the state is upset, and checked after it is reset.
struct workout {
    unsigned hazards;
    struct gl_state before;
    struct rig own_rig, *rig;
    struct twin twins[MOST_TWINS];
    struct picture pictures[MOST_PICTURES];
    size_t picture_count;
    struct watch watch;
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
    w->rig = hazards & NEW_BRIDGE ? &w->own_rig : &suite.rig;
    // clgl may copy the large ones with a shader.
    w->twins[0] = twin_in_gl(w->rig, WRAPPED, 3001);
    w->twins[1] = twin_in_gl(w->rig, WRAPPED, MIB + 260);

    struct shape renderbuffer = {GL_RENDERBUFFER, 33, 9, 1, 0};
    struct picture *next = w->pictures;
    *next++ = picture_in_gl(w->rig, GL_RGBA8, odd_plane);
    *next++ = picture_in_gl(w->rig, GL_RGB8, odd_plane);
    if (!(hazards & DRAWS_ARE_DISCARDED) || gl_has(4, 3))
        *next++ = picture_in_gl(w->rig, GL_SRGB8_ALPHA8, renderbuffer);
    if (!gl_is_es()) {
        *next++ = picture_in_gl(w->rig, GL_R16F, (struct shape){GL_TEXTURE_3D, 7, 5, 3, 0});
        *next++ = picture_in_gl(w->rig, GL_DEPTH24_STENCIL8, odd_plane);
        if (!(hazards & DRAWS_ARE_DISCARDED) || gl_has(4, 3))
            *next++ = picture_in_gl(w->rig, GL_RGBA32F, renderbuffer);
    }
    w->picture_count = (size_t)(next - w->pictures);
}

static void reduce_in_gl(struct workout *w)
{
    struct twin *twin = &w->twins[0];
    clgl_reduce_desc desc = {.op = CLGL_REDUCE_SUM, .type = CLGL_SCALAR_UINT, .count = 700};
    if (w->hazards & PROGRAM_IS_STUCK) {
        desc.input = desc.output = twin->object;
        UNCHANGED_BY(w, GIVES(CLGL_ERROR_GL, clgl_reduce(w->rig->bridge, &desc)));
    } else if (!(w->hazards & DRAWS_ARE_DISCARDED)) {
        UNCHANGED_BY(w, twin_reduce(twin, twin, desc));
    }
}

static void work_buffers(struct workout *w)
{
    UNCHANGED_BY(w, twin_share(&w->twins[0], CLGL_ROUTE_AUTO, 0));
    UNCHANGED_BY(w, twin_share(&w->twins[1], CLGL_ROUTE_AUTO, 0));
    UNCHANGED_BY(w, w->twins[2] = twin_create(w->rig, CREATED, 777));
    UNCHANGED_BY(w, w->twins[3] = twin_create(w->rig, CREATED, MIB + 4));
    UNCHANGED_BY(w, twin_resize(&w->twins[3], MIB + 4000));
    UNCHANGED_BY(w, OK(clgl_refresh(w->twins[1].object)));
    UNCHANGED_BY(w, w->watch = watch_open(w->rig, 4000, 2));
    if (gl_has_compute())
        reduce_in_gl(w);

    UNCHANGED_BY(w, twins_acquire(w->twins, MOST_TWINS));
    for (size_t i = 0; i < MOST_TWINS; i++)
        twin_cl_step(&w->twins[i]);
    UNCHANGED_BY(w, watch_request(&w->watch, &w->twins[2], 0, 0));
    UNCHANGED_BY(w, twins_release(w->twins, MOST_TWINS));
    UNCHANGED_BY(w, watch_request(&w->watch, &w->twins[0], 1, 0));
    UNCHANGED_BY(w, watch_drain(&w->watch));
    UNCHANGED_BY(w, watch_close(&w->watch));
}

static void work_pictures(struct workout *w)
{
    for (size_t i = 0; i < w->picture_count; i++)
        UNCHANGED_BY(w, picture_share(&w->pictures[i]));
    struct picture *created = &w->pictures[w->picture_count++];
    UNCHANGED_BY(w, *created = picture_create(w->rig, GL_RG8, odd_plane));
    UNCHANGED_BY(w, OK(clgl_refresh(w->pictures[0].object)));
    for (size_t i = 0; i < w->picture_count; i++) {
        UNCHANGED_BY(w, picture_acquire(&w->pictures[i], CLGL_READ_WRITE));
        picture_check_cl(&w->pictures[i]);
        picture_cl_write(&w->pictures[i]);
        UNCHANGED_BY(w, picture_release(&w->pictures[i]));
    }
    UNCHANGED_BY(w, picture_resize(created, 21, 19, 1));
}

static void work_a_ring(struct workout *w)
{
    clgl_ring *ring = NULL;
    clgl_slot slot;
    clgl_ring_desc desc = {.object.size = 100, .depth = 2};
    UNCHANGED_BY(w, OK(clgl_create_ring(w->rig->bridge, &desc, &ring)));
    for (int frame = 0; frame < 3; frame++) {
        UNCHANGED_BY(w, fill_stamp(w->rig, ring, 0));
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
        UNCHANGED_BY(w, rig_open(w->rig, &params));
        UNCHANGED_BY(w, OK(clgl_check_method(w->rig->bridge, CLGL_ROUTE_COPY, 0, NULL)));
        assert_int_equal(clgl_default_route(w->rig->bridge), clgl_default_route(suite.rig.bridge));
    }
    work_buffers(w);
    work_pictures(w);
    work_a_ring(w);

    struct twin spare;
    UNCHANGED_BY(w, spare = twin_create(w->rig, CREATED, 100));
    UNCHANGED_BY(w, twins_acquire(&spare, 1));
    UNCHANGED_BY(w, twin_destroy(&spare));
    glGetError();
}

static void verify(struct workout *w)
{
    NO_GL_ERROR();
    reset_gl_state();
    for (size_t i = 0; i < MOST_TWINS; i++)
        twin_finish(&w->twins[i]);
    for (size_t i = 0; i < w->picture_count; i++)
        picture_finish(&w->pictures[i]);

    upset_bindings();
    record_gl_state(&w->before);
    w->hazards &= ~(unsigned)ERROR_PENDING;
    UNCHANGED_BY(w, rig_close(&w->own_rig));
}

static void work_under(void (*upset)(void), unsigned hazards)
{
    struct workout w;
    prepare(&w, hazards);
    upset();
    work(&w);
    verify(&w);
}

static void upset_everything(void)
{
    GLuint program = gl_feedback_program();
    upset_bindings();
    upset_pixel_store();
    upset_fragment_operations();
    if (suite.profile == CONTEXT_COMPATIBILITY)
        upset_pixel_transfer();
    glUseProgram(program);
}

static void pixel_store(UNUSED void **state)
{
    work_under(upset_pixel_store, 0);
}

static void pixel_transfer(UNUSED void **state)
{
    skip_unless(suite.profile == CONTEXT_COMPATIBILITY, "the compatibility profile");
    work_under(upset_pixel_transfer, 0);
}

static void bindings(UNUSED void **state)
{
    work_under(upset_bindings, 0);
}

static void discard_scissor_and_masks(UNUSED void **state)
{
    work_under(upset_fragment_operations, 0);
}

static void a_pending_error_and_an_occlusion_query(UNUSED void **state)
{
    struct workout w;
    prepare(&w, ERROR_PENDING | NEW_BRIDGE);
    GLuint query = 0, any_passed = GL_TRUE;
    glGenQueries(1, &query);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    upset_everything();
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
    skip_unless(!gl_is_es(), "desktop GL");
    struct workout w;
    prepare(&w, DRAWS_ARE_DISCARDED | NEW_BRIDGE);
    GLuint query = 0;
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glEndQuery(GL_SAMPLES_PASSED);
    upset_everything();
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
    struct picture picture = picture_wrap(&suite.rig, GL_RGBA8, odd_plane);
    picture_gl_write(&picture);
    glPixelStorei(reverse_row_order, GL_TRUE);
    const bool known = glGetError() == GL_NO_ERROR;
    picture_acquire(&picture, CLGL_READ_WRITE);
    picture_release(&picture);
    if (known) {
        const GLint after = gl_integer(reverse_row_order);
        glPixelStorei(reverse_row_order, GL_FALSE);
        assert_true(after);
    }
    picture_finish(&picture);
    skip_unless(known, "GL_ANGLE_pack_reverse_row_order");
}

// Such a name cannot be bound again, and nothing of clgl's may be left in its place.
static void bindings_that_another_context_deleted(UNUSED void **state)
{
    struct picture picture = picture_wrap(&suite.rig, GL_RGBA8, odd_plane);
    struct twin twin = twin_create(&suite.rig, CREATED, 4000);
    struct desk other;
    picture_gl_write(&picture);
    desk_open(&other, &suite.desk);
    desk_use(&suite.desk);
    GLuint texture = 0, buffer = gl_buffer(64, NULL);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    if (gl_has_compute())
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    glFinish();
    desk_use(&other);
    glDeleteTextures(1, &texture);
    glDeleteBuffers(1, &buffer);
    desk_close(&other);
    desk_use(&suite.desk);

    picture_acquire(&picture, CLGL_READ_WRITE);
    picture_release(&picture);
    NO_GL_ERROR();
    GLint bound = gl_integer(GL_TEXTURE_BINDING_2D);
    assert_true(bound == 0 || (GLuint)bound == texture);
    if (gl_has_compute()) {
        twin_reduce(
            &twin, &twin,
            (clgl_reduce_desc){.op = CLGL_REDUCE_SUM, .type = CLGL_SCALAR_UINT, .count = 700});
        NO_GL_ERROR();
        glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, 0, &bound);
        assert_true(bound == 0 || (GLuint)bound == buffer);
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    twin_finish(&twin);
    picture_finish(&picture);
}

TOPIC(state, TEST(pixel_store), TEST(pixel_transfer), TEST(bindings),
      TEST(discard_scissor_and_masks), TEST(a_pending_error_and_an_occlusion_query),
      TEST(a_program_pipeline), TEST(subroutine_uniforms), TEST(a_program_flagged_for_deletion),
      TEST(active_transform_feedback), TEST(timer_queries), TEST(a_failing_conditional_render),
      TEST(reversed_rows), TEST(bindings_that_another_context_deleted));
