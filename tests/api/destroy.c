// Destroying is safe at any time, and frees only what is clgl's.
#include "checked_image.h"
#include "checked_patterns.h"
#include "suite.h"

static void an_object_takes_only_its_own_name(void **state)
{
    struct checked_buffer buffer = buffer_create(&suite.cl, ARGUMENT(enum origin), 1000);
    struct checked_image image =
        (buffer.wrapped ? image_wrap : image_create)(&suite.cl, GL_RGBA8, odd_plane);
    GLuint name = clgl_gl_name(buffer.object), texture = clgl_gl_name(image.object);
    clgl_destroy_object(buffer.object);
    clgl_destroy_object(image.object);
    buffer.object = image.object = NULL;
    assert_int_equal(glIsBuffer(name), buffer.wrapped != 0);
    assert_int_equal(glIsTexture(texture), buffer.wrapped != 0);
    buffer_destroy(&buffer);
    image_destroy(&image);
}

static void an_acquired_object_is_released_first(UNUSED void **state)
{
    struct checked_buffer buffer = buffer_create(&suite.cl, WRAPPED, 5000);
    struct checked_image image = image_wrap(&suite.cl, GL_RGBA8, odd_plane);
    buffers_acquire(&buffer, 1);
    image_acquire(&image, CLGL_OVERWRITE);
    cl_delay(&suite.cl, 1);
    buffer_cl_step(&buffer);
    image_cl_write(&image);
    // After this, a clFinish of Mesa 22's rusticl would not wait.
    CL(clFlush(suite.cl.queue));
    clgl_destroy_object(buffer.object);
    clgl_destroy_object(image.object);
    buffer.object = image.object = NULL;
    buffer_finish(&buffer);
    image_finish(&image);
}

// The next buffer is likely to get the same memory, where late writes would land.
static void with_work_in_flight(void **state)
{
    for (int round = 0; round < 6; round++) {
        struct checked_buffer buffer = buffer_create(&suite.cl, ARGUMENT(enum origin), 20000);
        buffers_acquire(&buffer, 1);
        cl_delay(&suite.cl, 1);
        buffer_cl_step(&buffer);
        if (round % 3 > 0)
            buffer_release(&buffer);
        if (round % 3 > 1) {
            gl_delay();
            buffer_gl_step(&buffer);
        }
        buffer_destroy(&buffer);

        buffer = buffer_create(&suite.cl, CREATED, 20000);
        glFinish();
        cl_finish(&suite.cl);
        buffer_finish(&buffer);
    }
}

// A context of its own has buffers under the names that clgl might wrongly delete.
enum {
    BYSTANDERS = 64,
};

static void open_with_bystanders(struct gl_side *stranger, GLuint *names)
{
    gl_side_open(stranger, NULL);
    for (size_t i = 0; i < BYSTANDERS; i++)
        names[i] = gl_buffer(4, NULL);
}

static void close_with_bystanders(struct gl_side *stranger, const GLuint *names)
{
    NO_GL_ERROR();
    for (size_t i = 0; i < BYSTANDERS; i++)
        assert_true(glIsBuffer(names[i]));
    gl_side_close(stranger);
}

static void a_later_call_frees_the_gl_side(UNUSED void **state)
{
    struct checked_buffer buffers[] = {buffer_create(&suite.cl, CREATED, 100),
                                       buffer_create(&suite.cl, CREATED, 100),
                                       buffer_create(&suite.cl, CREATED, 100)};
    struct checked_image image = image_create(&suite.cl, GL_RGBA8, odd_plane);
    GLuint names[] = {clgl_gl_name(buffers[0].object), clgl_gl_name(buffers[1].object)};
    GLuint texture = clgl_gl_name(image.object);
    buffers_acquire(&buffers[1], 1);
    cl_delay(&suite.cl, 1);
    buffer_cl_step(&buffers[1]);

    gl_side_use(NULL);
    buffer_destroy(&buffers[0]);
    buffer_destroy(&buffers[1]);
    clgl_destroy_object(image.object);
    gl_side_use(&suite.gl);
    buffers_acquire(&buffers[2], 1);
    assert_false(glIsBuffer(names[0]) || glIsBuffer(names[1]) || glIsTexture(texture));
    buffer_cl_step(&buffers[2]);
    buffer_release(&buffers[2]);
    buffer_finish(&buffers[2]);
}

enum ending {
    CONTEXT_CURRENT,
    NO_CONTEXT,
    ANOTHER_CONTEXT,
    CONTEXT_GONE,
};

// Leaves something of each kind in each state, with both sides at work.
static void get_busy(struct cl_side *cl, struct checked_buffer *buffers)
{
    for (size_t i = 0; i < 4; i++)
        buffers[i] = buffer_create(cl, i % 2 ? WRAPPED : CREATED, 10000);
    struct checked_image image = image_create(cl, GL_RGBA8, odd_plane);
    clgl_readback *readback = NULL;
    clgl_ring *ring = NULL;
    clgl_slot slot;
    OK(clgl_create_readback(cl->bridge, 10000, 0, &readback));
    OK(clgl_create_ring(cl->bridge, &(clgl_ring_desc){.object.size = 1000}, &ring));
    fill_by_frame(cl, ring, 0);
    fill_by_frame(cl, ring, 0);
    OK(clgl_ring_begin_draw(ring, 0, &slot));
    OK(clgl_ring_begin_fill(ring, 0, &slot));

    buffers_acquire(buffers, 2);
    image_acquire(&image, CLGL_READ);
    cl_delay(cl, 2);
    buffer_cl_step(&buffers[0]);
    buffer_cl_step(&buffers[1]);
    gl_delay();
    buffer_gl_step(&buffers[2]);
    OK(clgl_readback_request(readback, buffers[0].object, 0, 0, 0));
    OK(clgl_readback_request(readback, buffers[2].object, 0, 0, 0));
}

static void a_busy_bridge(void **state)
{
    enum ending ending = ARGUMENT(enum ending);
    struct gl_side gl, stranger;
    struct cl_side cl;
    struct checked_buffer buffers[4];
    GLuint bystanders[BYSTANDERS];
    gl_side_open(&gl, NULL);
    cl_side_open(&cl, NULL);
    get_busy(&cl, buffers);
    GLuint created = clgl_gl_name(buffers[0].object);

    if (ending == NO_CONTEXT)
        gl_side_use(NULL);
    if (ending == CONTEXT_GONE) {
        // GL frees its memory with the context, and no library can stop a kernel that is using it.
        cl_finish(&cl);
        gl_side_close(&gl);
    }
    // After the other has gone, this one may even get its address.
    if (ending >= ANOTHER_CONTEXT)
        open_with_bystanders(&stranger, bystanders);
    if (ending != CONTEXT_CURRENT)
        clgl_destroy_object(buffers[2].object);
    cl_side_close(&cl);
    if (ending >= ANOTHER_CONTEXT)
        close_with_bystanders(&stranger, bystanders);

    if (ending != CONTEXT_GONE) {
        gl_side_use(&gl);
        assert_int_equal(glIsBuffer(created), ending != CONTEXT_CURRENT);
        if (ending == CONTEXT_CURRENT)
            buffer_check(&buffers[1]);
        buffer_check(&buffers[3]);
        gl_side_close(&gl);
    }
    for (size_t i = 0; i < COUNT(buffers); i++)
        buffer_forget(&buffers[i]);
    gl_side_use(&suite.gl);
    check_round_trip(&suite.cl, CREATED);
}

TOPIC(destroy, TEST_CREATED_AND_WRAPPED(an_object_takes_only_its_own_name),
      TEST(an_acquired_object_is_released_first), TEST_CREATED_AND_WRAPPED(with_work_in_flight),
      TEST(a_later_call_frees_the_gl_side), TEST_WITH(a_busy_bridge, CONTEXT_CURRENT),
      TEST_WITH(a_busy_bridge, NO_CONTEXT), TEST_WITH(a_busy_bridge, ANOTHER_CONTEXT),
      TEST_WITH(a_busy_bridge, CONTEXT_GONE));
