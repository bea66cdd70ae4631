// What CL may do to a shared buffer, besides running kernels on it.
#include "suite.h"

#include <string.h>

static cl_mem image_of(cl_mem buffer, size_t size)
{
    const cl_image_desc desc = {
        .image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = size / 4, .buffer = buffer};
    return clCreateImage(clgl_context(suite.cl.bridge), 0,
                         &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}, &desc, NULL, NULL);
}

// Mesa 22's rusticl has none, and on a CPU all of clgl's buffers have a host pointer.
static bool has_images_of_host_memory(void)
{
    static _Alignas(4096) uint8_t host[4096];
    cl_mem buffer =
        clCreateBuffer(clgl_context(suite.cl.bridge), CL_MEM_USE_HOST_PTR, sizeof host, host, NULL);
    cl_mem image = image_of(buffer, sizeof host);
    if (image)
        CL(clReleaseMemObject(image));
    CL(clReleaseMemObject(buffer));
    return image != NULL;
}

static void an_image_can_be_made_of_it(void **state)
{
    enum {
        SIZE = 4096,
        FIRST = 1000,
        PART = 600,
    };
    skip_unless(has_images_of_host_memory(), "images of a buffer with a host pointer");
    struct checked_buffer buffer = buffer_create_with(&suite.cl, ARGUMENT(enum origin), SIZE,
                                                      CLGL_ROUTE_AUTO, CLGL_BUFFER_IMAGES);
    cl_mem image = image_of(clgl_mem(buffer.object), SIZE);
    assert_non_null(image);
    buffer_round(&buffer);
    buffer_gl_step(&buffer);

    const size_t origin[3] = {FIRST / 4}, region[3] = {PART / 4, 1, 1};
    uint8_t seen[PART];
    buffer_acquire(&buffer, CLGL_READ_WRITE, FIRST, PART);
    CL(clEnqueueReadImage(suite.cl.queue, image, CL_TRUE, origin, region, 0, 0, seen, 0, NULL,
                          NULL));
    assert_memory_equal(seen, buffer.bytes + FIRST, PART);
    memset(buffer.bytes + FIRST, 0x5A, PART);
    CL(clEnqueueWriteImage(suite.cl.queue, image, CL_TRUE, origin, region, 0, 0,
                           buffer.bytes + FIRST, 0, NULL, NULL));
    buffer_release(&buffer);
    buffer_check(&buffer);
    CL(clReleaseMemObject(image));
    buffer_destroy(&buffer);
}

static void write_by_command(struct checked_buffer *buffer, int command)
{
    cl_command_queue queue = suite.cl.queue;
    cl_mem mem = clgl_mem(buffer->object);
    const uint8_t byte = (uint8_t)(0x31 + command);
    const size_t first = 128 * (size_t)command, size = 1024;
    if (command == 0) {
        CL(clEnqueueCopyBuffer(queue, mem, mem, 2 * size, 0, size, 0, NULL, NULL));
        memcpy(buffer->bytes, buffer->bytes + 2 * size, size);
        return;
    }
    memset(buffer->bytes + first, byte, size);
    if (command == 1) {
        CL(clEnqueueFillBuffer(queue, mem, &byte, 1, first, size, 0, NULL, NULL));
    } else if (command == 2) {
        CL(clEnqueueWriteBuffer(queue, mem, CL_TRUE, first, size, buffer->bytes + first, 0, NULL,
                                NULL));
    } else {
        cl_int error = CL_SUCCESS;
        void *map = clEnqueueMapBuffer(queue, mem, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                       buffer->size, 0, NULL, NULL, &error);
        CL(error);
        memset((uint8_t *)map + first, byte, size);
        assert_memory_equal(map, buffer->bytes, buffer->size);
        CL(clEnqueueUnmapMemObject(queue, mem, map, 0, NULL, NULL));
    }
}

enum {
    COMMANDS = 4,
};

// A driver may keep such writes on the host until a kernel needs them, and none comes here.
static void cl_may_copy_fill_write_and_map(void **state)
{
    struct checked_buffer buffer = buffer_create(&suite.cl, ARGUMENT(enum origin), 4096);
    for (int turn = 0; turn < 2 * COMMANDS; turn++) {
        buffer_gl_step(&buffer);
        buffer_acquire(&buffer, CLGL_READ_WRITE, 0, 0);
        write_by_command(&buffer, turn % COMMANDS);
        buffer_release(&buffer);
        buffer_check(&buffer);
    }
    buffer_round(&buffer);
    buffer_finish(&buffer);
}

static void cl_may_migrate_it_to_the_host(void **state)
{
    skip_unless(clgl_default_route(suite.cl.bridge) != CLGL_ROUTE_NATIVE,
                "another route than native, where NVIDIA hangs in the release");
    struct checked_buffer buffer = buffer_create(&suite.cl, ARGUMENT(enum origin), 4096);
    cl_mem mem = clgl_mem(buffer.object);
    for (int turn = 0; turn < 2 * COMMANDS; turn++) {
        buffer_gl_step(&buffer);
        buffer_acquire(&buffer, CLGL_READ_WRITE, 0, 0);
        if (turn < COMMANDS)
            write_by_command(&buffer, turn);
        CL(clEnqueueMigrateMemObjects(suite.cl.queue, 1, &mem, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL,
                                      NULL));
        if (turn >= COMMANDS)
            write_by_command(&buffer, turn - COMMANDS);
        buffer_release(&buffer);
        buffer_check(&buffer);
    }
    buffer_round(&buffer);
    buffer_finish(&buffer);
}

TOPIC(commands, TEST_CREATED_AND_WRAPPED(an_image_can_be_made_of_it),
      TEST_CREATED_AND_WRAPPED(cl_may_copy_fill_write_and_map),
      TEST_CREATED_AND_WRAPPED(cl_may_migrate_it_to_the_host));
