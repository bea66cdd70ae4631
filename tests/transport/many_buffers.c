// So many buffers that the library treats them differently.
#include "suite.h"

#include <stdlib.h>
#include <string.h>

static void step_through_a_sub_buffer(struct checked_buffer *buffer, size_t origin)
{
    cl_buffer_region region = {origin, buffer->size - origin};
    cl_int error = CL_SUCCESS;
    cl_mem part = clCreateSubBuffer(clgl_mem(buffer->object), CL_MEM_READ_WRITE,
                                    CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
    CL(error);
    buffer_acquire(buffer, CLGL_READ_WRITE, 0, 0);
    cl_step(buffer->cl, part, 0, region.size, 7, false);
    model_cl_step(buffer->bytes + origin, 0, region.size, 7, false);
    buffer_release(buffer);
    buffer_check(buffer);
    CL(clReleaseMemObject(part));
}

// Enough are alive for `external` to pool its memory, where neighbours could harm each other.
static void hundreds_of_buffers(UNUSED void **state)
{
    enum {
        LIVE = 600
    };
    struct checked_buffer *buffers = allocate(LIVE * sizeof *buffers);
    for (size_t i = 0; i < LIVE; i++)
        buffers[i] = buffer_create(&suite.cl, i % 4 ? CREATED : WRAPPED, 4 + i * 7 % 1500);
    for (size_t i = 0; i < LIVE; i += 7) {
        buffer_destroy(&buffers[i]);
        buffers[i] = buffer_create(&suite.cl, CREATED, 4 + i);
        if (i % 2)
            buffer_resize(&buffers[i], 3000);
    }
    for (size_t i = 0; i < LIVE; i++)
        buffer_gl_step(&buffers[i]);
    buffers_acquire(buffers, LIVE);
    for (size_t i = 0; i < LIVE; i++)
        buffer_cl_step(&buffers[i]);
    buffers_release(buffers, LIVE);

    cl_uint align_bits = 0;
    CL(clGetDeviceInfo(clgl_device(suite.cl.bridge), CL_DEVICE_MEM_BASE_ADDR_ALIGN,
                       sizeof align_bits, &align_bits, NULL));
    for (enum origin origin = CREATED; origin <= WRAPPED; origin++) {
        struct checked_buffer parent = buffer_create_with(&suite.cl, origin, align_bits / 8 + 500,
                                                          CLGL_ROUTE_AUTO, CLGL_SUB_BUFFERS);
        step_through_a_sub_buffer(&parent, align_bits / 8);
        if (origin == CREATED) {
            buffer_resize(&parent, parent.size + 100);
            step_through_a_sub_buffer(&parent, align_bits / 8);
        }
        buffer_destroy(&parent);
    }
    for (size_t i = 0; i < LIVE; i++)
        buffer_finish(&buffers[i]);
    free(buffers);
}

// NVIDIA packs this format on the CPU, and then trusts its own copy of the buffer.
static void pack_texels_into(struct checked_buffer *buffer)
{
    enum {
        WIDTH = 8,
        SIZE = WIDTH * 6,
    };
    if (gl_is_es())
        return;
    uint8_t texels[SIZE];
    memset(texels, buffer->bytes[0] + 1, SIZE);
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB16I, WIDTH, 1, 0, GL_RGB_INTEGER, GL_SHORT, texels);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, clgl_gl_name(buffer->object));
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGB_INTEGER, GL_SHORT, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glDeleteTextures(1, &texture);
    memcpy(buffer->bytes, texels, SIZE);
}

enum {
    MANY = 1050,
    STRIDE = 29, // between those that are worked on
};

// GL goes straight on, with CL still at work.
static void round_of_many(struct checked_buffer *buffers, size_t count)
{
    buffers_acquire(buffers, count);
    cl_delay(&suite.cl, 1);
    for (size_t i = 0; i < count; i += STRIDE)
        buffer_cl_step(&buffers[i]);
    buffers_release(buffers, count);
    for (size_t i = 0; i < count; i += STRIDE) {
        const uint32_t use = (uint32_t)(i / STRIDE + buffers[i].key) % 4;
        if (use == 0)
            buffer_gl_write(&buffers[i], 17, 101);
        else if (use == 1)
            pack_texels_into(&buffers[i]);
        else if (use == 2)
            buffer_gl_step(&buffers[i]);
        buffer_check(&buffers[i]);
    }
}

// As a whole and in part, and from a second context.
static void a_thousand_change_hands_at_once(UNUSED void **state)
{
    struct checked_buffer *buffers = allocate(MANY * sizeof *buffers);
    for (size_t i = 0; i < MANY; i++)
        buffers[i] = buffer_create(&suite.cl, i % 7 == 3 ? WRAPPED : CREATED, 256);
    struct gl_side second;
    gl_side_open(&second, &suite.gl);
    for (int round = 0; round < 12; round++) {
        glFinish();
        gl_side_use(round / 3 == 2 ? &second : &suite.gl);
        round_of_many(buffers, round % 3 == 2 ? MANY / 2 : MANY);
    }
    gl_side_close(&second);
    gl_side_use(&suite.gl);
    buffer_resize(&buffers[0], 512);
    round_of_many(buffers, MANY);
    for (size_t i = 0; i < MANY; i++)
        buffer_finish(&buffers[i]);
    free(buffers);
}

TOPIC(many_buffers, TEST(hundreds_of_buffers), TEST(a_thousand_change_hands_at_once));
