// Destroying is safe at any time, and frees only what is clgl's.
#include "models.h"
#include "picture.h"
#include "suite.h"

static void an_object_takes_only_its_own_name(void **state)
{
    struct twin twin = twin_create(&suite.rig, ARGUMENT(enum origin), 1000);
    struct picture picture =
        (twin.wrapped ? picture_wrap : picture_create)(&suite.rig, GL_RGBA8, odd_plane);
    GLuint buffer = clgl_gl_name(twin.object), texture = clgl_gl_name(picture.object);
    clgl_destroy_object(twin.object);
    clgl_destroy_object(picture.object);
    twin.object = picture.object = NULL;
    assert_int_equal(glIsBuffer(buffer), twin.wrapped != 0);
    assert_int_equal(glIsTexture(texture), twin.wrapped != 0);
    twin_destroy(&twin);
    picture_destroy(&picture);
}

static void an_acquired_object_is_released_first(UNUSED void **state)
{
    struct twin twin = twin_create(&suite.rig, WRAPPED, 5000);
    struct picture picture = picture_wrap(&suite.rig, GL_RGBA8, odd_plane);
    twins_acquire(&twin, 1);
    picture_acquire(&picture, CLGL_OVERWRITE);
    cl_delay(&suite.rig, 1);
    twin_cl_step(&twin);
    picture_cl_write(&picture);
    // After this, a clFinish of Mesa 22's rusticl would not wait.
    CL(clFlush(suite.rig.queue));
    clgl_destroy_object(twin.object);
    clgl_destroy_object(picture.object);
    twin.object = picture.object = NULL;
    twin_finish(&twin);
    picture_finish(&picture);
}

// The next buffer is likely to get the same memory, where late writes would land.
static void with_work_in_flight(void **state)
{
    for (int round = 0; round < 6; round++) {
        struct twin twin = twin_create(&suite.rig, ARGUMENT(enum origin), 20000);
        twins_acquire(&twin, 1);
        cl_delay(&suite.rig, 1);
        twin_cl_step(&twin);
        if (round % 3 > 0)
            twin_release(&twin);
        if (round % 3 > 1) {
            gl_delay();
            twin_gl_step(&twin);
        }
        twin_destroy(&twin);

        twin = twin_create(&suite.rig, CREATED, 20000);
        glFinish();
        CL(clFinish(suite.rig.queue));
        twin_finish(&twin);
    }
}

// A context of its own has buffers under the names that clgl might wrongly delete.
enum {
    BYSTANDERS = 64,
};

static void open_with_bystanders(struct desk *stranger, GLuint *names)
{
    desk_open(stranger, NULL);
    for (size_t i = 0; i < BYSTANDERS; i++)
        names[i] = gl_buffer(4, NULL);
}

static void close_with_bystanders(struct desk *stranger, const GLuint *names)
{
    NO_GL_ERROR();
    for (size_t i = 0; i < BYSTANDERS; i++)
        assert_true(glIsBuffer(names[i]));
    desk_close(stranger);
}

static void a_later_call_frees_the_gl_side(UNUSED void **state)
{
    struct twin twins[] = {twin_create(&suite.rig, CREATED, 100),
                           twin_create(&suite.rig, CREATED, 100),
                           twin_create(&suite.rig, CREATED, 100)};
    struct picture picture = picture_create(&suite.rig, GL_RGBA8, odd_plane);
    GLuint buffers[] = {clgl_gl_name(twins[0].object), clgl_gl_name(twins[1].object)};
    GLuint texture = clgl_gl_name(picture.object);
    twins_acquire(&twins[1], 1);
    cl_delay(&suite.rig, 1);
    twin_cl_step(&twins[1]);

    desk_use(NULL);
    twin_destroy(&twins[0]);
    twin_destroy(&twins[1]);
    clgl_destroy_object(picture.object);
    desk_use(&suite.desk);
    twins_acquire(&twins[2], 1);
    assert_false(glIsBuffer(buffers[0]) || glIsBuffer(buffers[1]) || glIsTexture(texture));
    twin_cl_step(&twins[2]);
    twin_release(&twins[2]);
    twin_finish(&twins[2]);
}

enum ending {
    CONTEXT_CURRENT,
    NO_CONTEXT,
    ANOTHER_CONTEXT,
    CONTEXT_GONE,
};

// Leaves something of each kind in each state, with both sides at work.
static void get_busy(struct rig *rig, struct twin *twins)
{
    for (size_t i = 0; i < 4; i++)
        twins[i] = twin_create(rig, i % 2 ? WRAPPED : CREATED, 10000);
    struct picture picture = picture_create(rig, GL_RGBA8, odd_plane);
    clgl_readback *readback = NULL;
    clgl_ring *ring = NULL;
    clgl_slot slot;
    OK(clgl_create_readback(rig->bridge, 10000, 0, &readback));
    OK(clgl_create_ring(rig->bridge, &(clgl_ring_desc){.object.size = 1000}, &ring));
    fill_stamp(rig, ring, 0);
    fill_stamp(rig, ring, 0);
    OK(clgl_ring_begin_draw(ring, 0, &slot));
    OK(clgl_ring_begin_fill(ring, 0, &slot));

    twins_acquire(twins, 2);
    picture_acquire(&picture, CLGL_READ);
    cl_delay(rig, 2);
    twin_cl_step(&twins[0]);
    twin_cl_step(&twins[1]);
    gl_delay();
    twin_gl_step(&twins[2]);
    OK(clgl_readback_request(readback, twins[0].object, 0, 0, 0));
    OK(clgl_readback_request(readback, twins[2].object, 0, 0, 0));
}

static void a_busy_bridge(void **state)
{
    enum ending ending = ARGUMENT(enum ending);
    struct desk desk, stranger;
    struct rig rig;
    struct twin twins[4];
    GLuint bystanders[BYSTANDERS];
    desk_open(&desk, NULL);
    rig_open(&rig, NULL);
    get_busy(&rig, twins);
    GLuint created = clgl_gl_name(twins[0].object);

    if (ending == NO_CONTEXT)
        desk_use(NULL);
    if (ending == CONTEXT_GONE) {
        // GL frees its memory with the context, and no library can stop a kernel that is using it.
        // The marker is for rusticl, whose clFinish waits only for what it flushes.
        CL(clEnqueueMarkerWithWaitList(rig.queue, 0, NULL, NULL));
        CL(clFinish(rig.queue));
        desk_close(&desk);
    }
    // After the other has gone, this one may even get its address.
    if (ending >= ANOTHER_CONTEXT)
        open_with_bystanders(&stranger, bystanders);
    if (ending != CONTEXT_CURRENT)
        clgl_destroy_object(twins[2].object);
    rig_close(&rig);
    if (ending >= ANOTHER_CONTEXT)
        close_with_bystanders(&stranger, bystanders);

    if (ending != CONTEXT_GONE) {
        desk_use(&desk);
        assert_int_equal(glIsBuffer(created), ending != CONTEXT_CURRENT);
        if (ending == CONTEXT_CURRENT)
            twin_check(&twins[1]);
        twin_check(&twins[3]);
        desk_close(&desk);
    }
    for (size_t i = 0; i < COUNT(twins); i++)
        twin_forget(&twins[i]);
    desk_use(&suite.desk);
    check_round_trip(&suite.rig, CREATED);
}

TOPIC(destroy, TEST_CREATED_AND_WRAPPED(an_object_takes_only_its_own_name),
      TEST(an_acquired_object_is_released_first), TEST_CREATED_AND_WRAPPED(with_work_in_flight),
      TEST(a_later_call_frees_the_gl_side), TEST_WITH(a_busy_bridge, CONTEXT_CURRENT),
      TEST_WITH(a_busy_bridge, NO_CONTEXT), TEST_WITH(a_busy_bridge, ANOTHER_CONTEXT),
      TEST_WITH(a_busy_bridge, CONTEXT_GONE));
