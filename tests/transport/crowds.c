// So many buffers that the library treats them differently.
#include "suite.h"

#include <stdlib.h>
#include <string.h>

static void step_through_a_sub_buffer(struct twin *twin, size_t origin)
{
    cl_buffer_region region = {origin, twin->size - origin};
    cl_int error = CL_SUCCESS;
    cl_mem part = clCreateSubBuffer(clgl_mem(twin->object), CL_MEM_READ_WRITE,
                                    CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
    CL(error);
    twin_acquire(twin, CLGL_READ_WRITE, 0, 0);
    cl_step(twin->rig, part, 0, region.size, 7, false);
    model_cl_step(twin->bytes + origin, 0, region.size, 7, false);
    twin_release(twin);
    twin_check(twin);
    CL(clReleaseMemObject(part));
}

// Enough are alive for `external` to pool its memory, where neighbours could harm each other.
static void hundreds_of_buffers(UNUSED void **state)
{
    enum {
        LIVE = 600
    };
    struct twin *twins = allocate(LIVE * sizeof *twins);
    for (size_t i = 0; i < LIVE; i++)
        twins[i] = twin_create(&suite.rig, i % 4 ? CREATED : WRAPPED, 4 + i * 7 % 1500);
    for (size_t i = 0; i < LIVE; i += 7) {
        twin_destroy(&twins[i]);
        twins[i] = twin_create(&suite.rig, CREATED, 4 + i);
        if (i % 2)
            twin_resize(&twins[i], 3000);
    }
    for (size_t i = 0; i < LIVE; i++)
        twin_gl_step(&twins[i]);
    twins_acquire(twins, LIVE);
    for (size_t i = 0; i < LIVE; i++)
        twin_cl_step(&twins[i]);
    twins_release(twins, LIVE);

    cl_uint align_bits = 0;
    CL(clGetDeviceInfo(clgl_device(suite.rig.bridge), CL_DEVICE_MEM_BASE_ADDR_ALIGN,
                       sizeof align_bits, &align_bits, NULL));
    for (enum origin origin = CREATED; origin <= WRAPPED; origin++) {
        struct twin parent = twin_create_with(&suite.rig, origin, align_bits / 8 + 500,
                                              CLGL_ROUTE_AUTO, CLGL_SUB_BUFFERS);
        step_through_a_sub_buffer(&parent, align_bits / 8);
        if (origin == CREATED) {
            twin_resize(&parent, parent.size + 100);
            step_through_a_sub_buffer(&parent, align_bits / 8);
        }
        twin_destroy(&parent);
    }
    for (size_t i = 0; i < LIVE; i++)
        twin_finish(&twins[i]);
    free(twins);
}

// NVIDIA packs this format on the CPU, and then trusts its own copy of the buffer.
static void pack_texels_into(struct twin *twin)
{
    enum {
        WIDTH = 8,
        SIZE = WIDTH * 6,
    };
    if (gl_is_es())
        return;
    uint8_t texels[SIZE];
    memset(texels, twin->bytes[0] + 1, SIZE);
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB16I, WIDTH, 1, 0, GL_RGB_INTEGER, GL_SHORT, texels);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, clgl_gl_name(twin->object));
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGB_INTEGER, GL_SHORT, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glDeleteTextures(1, &texture);
    memcpy(twin->bytes, texels, SIZE);
}

enum {
    CROWD = 1050,
    STRIDE = 29, // between those that are worked on
};

// GL goes straight on, with CL still at work.
static void crowd_round(struct twin *twins, size_t count)
{
    twins_acquire(twins, count);
    cl_delay(&suite.rig, 1);
    for (size_t i = 0; i < count; i += STRIDE)
        twin_cl_step(&twins[i]);
    twins_release(twins, count);
    for (size_t i = 0; i < count; i += STRIDE) {
        const uint32_t use = (uint32_t)(i / STRIDE + twins[i].key) % 4;
        if (use == 0)
            twin_gl_write(&twins[i], 17, 101);
        else if (use == 1)
            pack_texels_into(&twins[i]);
        else if (use == 2)
            twin_gl_step(&twins[i]);
        twin_check(&twins[i]);
    }
}

// As a whole and in part, and from a second context.
static void a_thousand_change_hands_at_once(UNUSED void **state)
{
    struct twin *twins = allocate(CROWD * sizeof *twins);
    for (size_t i = 0; i < CROWD; i++)
        twins[i] = twin_create(&suite.rig, i % 7 == 3 ? WRAPPED : CREATED, 256);
    struct desk second;
    desk_open(&second, &suite.desk);
    for (int round = 0; round < 12; round++) {
        glFinish();
        desk_use(round / 3 == 2 ? &second : &suite.desk);
        crowd_round(twins, round % 3 == 2 ? CROWD / 2 : CROWD);
    }
    desk_close(&second);
    desk_use(&suite.desk);
    twin_resize(&twins[0], 512);
    crowd_round(twins, CROWD);
    for (size_t i = 0; i < CROWD; i++)
        twin_finish(&twins[i]);
    free(twins);
}

TOPIC(crowds, TEST(hundreds_of_buffers), TEST(a_thousand_change_hands_at_once));
