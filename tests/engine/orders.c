// Hand-offs among a program's own reads, uploads and copies, in seeded random orders. A driver
// moves a small buffer about and keeps copies of it according to such a history.
#include "suite.h"

#include <string.h>

enum {
    STEPS = 12
};

static void hand_over(struct checked_buffer *buffer, bool late)
{
    buffer_acquire(buffer, CLGL_READ_WRITE, 0, 0);
    if (late)
        cl_delay(buffer->cl, 1);
    buffer_cl_step(buffer);
    buffer_release(buffer);
}

static void check_by_map(struct checked_buffer *buffer)
{
    glBindBuffer(GL_COPY_READ_BUFFER, buffer->wrapped);
    const void *mapped =
        glMapBufferRange(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)buffer->size, GL_MAP_READ_BIT);
    assert_non_null(mapped);
    require_same_bytes(mapped, buffer->bytes, buffer->size, "in a map");
    glUnmapBuffer(GL_COPY_READ_BUFFER);
    glBindBuffer(GL_COPY_READ_BUFFER, 0);
}

static void write_by_map(struct checked_buffer *buffer)
{
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer->wrapped);
    uint8_t *mapped = glMapBufferRange(GL_COPY_WRITE_BUFFER, 64, 1, GL_MAP_WRITE_BIT);
    assert_non_null(mapped);
    *mapped = ++buffer->bytes[64];
    glUnmapBuffer(GL_COPY_WRITE_BUFFER);
    glBindBuffer(GL_COPY_WRITE_BUFFER, 0);
}

static void take_step(struct checked_buffer *buffer, char step)
{
    if (step == 'k' || step == 'K') {
        hand_over(buffer, step == 'K');
    } else if (step == 'w') {
        buffer_gl_write(buffer, 12, 4);
        // NVIDIA also lets an upload overtake the one before it, with no shader and no CL in sight.
        buffer->stepped_by_gl = true;
    } else if (step == 'x' && buffer->wrapped && !buffer->needs_barrier) {
        write_by_map(buffer);
        buffer->stepped_by_gl = true;
    } else if (step == 's') {
        buffer_gl_step(buffer);
    } else if (step == 'c' && !buffer->needs_barrier) {
        const GLuint name = clgl_gl_name(buffer->object);
        gl_copy(name, 0, name, 4, 4);
        memcpy(buffer->bytes + 4, buffer->bytes, 4);
        buffer->stepped_by_gl = true;
    } else if (step == 'm' && buffer->wrapped && !buffer->needs_barrier) {
        check_by_map(buffer);
    } else {
        buffer_check(buffer);
    }
}

static void play(enum origin origin, const char *steps)
{
    set_case("%s", steps);
    struct checked_buffer buffer = buffer_in_gl(&suite.cl, origin, 4 * KIB);
    // A program's own buffer has a history before it is shared.
    for (const char *step = steps; buffer.wrapped && strchr("wxgm", *step) && *step; step++)
        take_step(&buffer, *step);
    buffer_share(&buffer, CLGL_ROUTE_AUTO, 0);
    for (const char *step = steps; *step; step++)
        take_step(&buffer, *step);
    buffer_finish(&buffer);
}

// Each of these needs a guard on NVIDIA.
static void uploads_and_reads_wait_for_a_kernel(void **state)
{
    static const char *const orders[] = {"gKw", "gwwK",      "mwwKm",   "cmKwm",
                                         "Kws", "mkkcccmkm", "wxgxgKk", "wxgwmmkkm"};
    for (size_t i = 0; i < COUNT(orders); i++)
        play(ARGUMENT(enum origin), orders[i]);
}

static void in_random_orders(void **state)
{
    static const char choices[] = "kkKwwxscgm";
    for (uint32_t seed = 0; seed < scaled(6, 250); seed++) {
        char steps[STEPS + 1] = "";
        for (uint32_t i = 0; i < STEPS; i++)
            steps[i] = choices[hash32(seed * STEPS + i) % (sizeof choices - 1)];
        play(ARGUMENT(enum origin), steps);
    }
}

TOPIC(orders, TEST_CREATED_AND_WRAPPED(uploads_and_reads_wait_for_a_kernel),
      TEST_CREATED_AND_WRAPPED(in_random_orders));
