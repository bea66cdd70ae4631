// Random sequences of calls, with misuse mixed in, against a model on the CPU.
#include "checked_image.h"
#include "checked_patterns.h"
#include "suite.h"

#include <stdio.h>

enum {
    BUFFERS = 8,
    LARGEST = 6000,
    READBACK_DEPTH = 4,
};

struct world {
    uint32_t random;
    struct checked_buffer buffers[BUFFERS];
    struct checked_image image;
    bool image_acquired;
    struct checked_readback readback;
    struct checked_ring ring;
};

static size_t below(struct world *world, size_t limit)
{
    return hash32(world->random++) % limit;
}

struct range {
    size_t offset, size;
};

// Never empty, and within what the side that has the buffer may touch.
static struct range some_range(struct world *world, const struct checked_buffer *buffer)
{
    size_t start = buffer->acquired ? buffer->use.offset : 0;
    size_t end = buffer->acquired && buffer->use.size ? start + buffer->use.size : buffer->size;
    size_t offset = start + below(world, end - start);
    return (struct range){offset, 1 + below(world, end - offset)};
}

static void create(struct world *world, struct checked_buffer *buffer)
{
    enum origin origin = (enum origin)below(world, gl_has(4, 4) ? 6 : 2) % 4;
    uint32_t flags = origin == WRAPPED && below(world, 4) == 0 ? CLGL_MAY_ORPHAN : 0;
    size_t size = 1 + below(world, LARGEST);
    *buffer = buffer_create_with(&suite.cl, origin, size, (clgl_route)below(world, 5), flags);
}

static void destroy(struct world *world, struct checked_buffer *buffer)
{
    if (buffer->wrapped) {
        clgl_destroy_object(buffer->object);
        buffer->object = NULL;
        buffer_check(buffer);
    }
    buffer_destroy(buffer);
    create(world, buffer);
}

// Hands over the buffer, and some others that the same side has.
static void hand_over(struct world *world, struct checked_buffer *buffer)
{
    struct checked_buffer *places[BUFFERS], list[BUFFERS];
    size_t count = 0;
    bool to_cl = !buffer->acquired;
    for (struct checked_buffer *other = world->buffers; other < world->buffers + BUFFERS; other++) {
        if (other != buffer && (other->acquired == to_cl || below(world, 3)))
            continue;
        if (to_cl) {
            struct range range = below(world, 2) ? some_range(world, other) : (struct range){0};
            other->use.access = (clgl_access)below(world, 3);
            other->use.offset = range.offset;
            other->use.size = below(world, 4) ? range.size : 0;
        }
        places[count] = other;
        list[count++] = *other;
    }
    (to_cl ? buffers_acquire : buffers_release)(list, count);
    for (size_t i = 0; i < count; i++) {
        *places[i] = list[i];
        if (to_cl && list[i].use.access == CLGL_OVERWRITE)
            buffer_cl_step(places[i]);
    }
}

static void step(struct world *world, struct checked_buffer *buffer)
{
    bool slowly = below(world, 40) == 0;
    if (buffer->acquired) {
        if (slowly)
            cl_delay(&suite.cl, 1);
        buffer_cl_step(buffer);
        return;
    }
    if (slowly)
        gl_delay();
    struct range range = some_range(world, buffer);
    if (below(world, 2))
        buffer_gl_step(buffer);
    else
        buffer_gl_write(buffer, range.offset, range.size);
}

static void check(UNUSED struct world *world, struct checked_buffer *buffer)
{
    if (buffer->acquired)
        buffer_check_cl(buffer);
    else
        buffer_check(buffer);
}

static void change_size(struct world *world, struct checked_buffer *buffer)
{
    size_t size = 1 + below(world, LARGEST), before = buffer->size;
    if (buffer->acquired && buffer->wrapped) {
        GIVES(CLGL_ERROR_ALREADY_ACQUIRED, clgl_refresh(buffer->object));
    } else if (buffer->acquired) {
        GIVES(CLGL_ERROR_ALREADY_ACQUIRED, clgl_resize_buffer(buffer->object, size));
    } else if (!buffer->wrapped) {
        buffer_resize(buffer, size);
    } else {
        if (buffer->origin == WRAPPED)
            buffer_respecify(buffer, size);
        if (buffer->size != before)
            GIVES(CLGL_ERROR_RESPECIFIED, clgl_acquire(suite.cl.bridge, &buffer->use, 1));
        OK(clgl_refresh(buffer->object));
    }
}

static void misuse(struct world *world, struct checked_buffer *buffer)
{
    clgl_bridge *bridge = suite.cl.bridge;
    struct checked_buffer *other = &world->buffers[below(world, BUFFERS)];
    clgl_use uses[] = {{.object = other->object}, {.object = buffer->object}};
    if (buffer == other && buffer->acquired) {
        GIVES(CLGL_ERROR_DUPLICATE_OBJECT, clgl_release(bridge, uses, 2));
    } else if (buffer == other) {
        GIVES(CLGL_ERROR_DUPLICATE_OBJECT, clgl_acquire(bridge, uses, 2));
    } else if (buffer->acquired) {
        GIVES(CLGL_ERROR_ALREADY_ACQUIRED, clgl_acquire(bridge, uses, 2));
    } else if (other->acquired) {
        GIVES(CLGL_ERROR_NOT_ACQUIRED, clgl_release(bridge, uses, 2));
    } else {
        uses[1].offset = below(world, buffer->size);
        uses[1].size = buffer->size - uses[1].offset + 1;
        GIVES(CLGL_ERROR_OUT_OF_RANGE, clgl_acquire(bridge, uses, 2));
    }
}

static void read_back(struct world *world, struct checked_buffer *buffer)
{
    struct checked_readback *readback = &world->readback;
    struct range range = some_range(world, buffer);
    if (readback->requested - readback->taken < READBACK_DEPTH) {
        checked_readback_request(readback, buffer, range.offset, range.size);
    } else {
        GIVES(CLGL_ERROR_FULL,
              clgl_readback_request(readback->handle, buffer->object, range.offset, range.size, 0));
        checked_readback_take(readback, CLGL_FOREVER);
    }
    if (below(world, 2))
        checked_readback_take(readback, 0);
    if (below(world, 30) == 0) {
        checked_readback_close(readback);
        *readback = checked_readback_open(&suite.cl, LARGEST, READBACK_DEPTH);
    }
}

static void reduce(struct world *world, struct checked_buffer *buffer)
{
    struct range range = some_range(world, buffer);
    size_t first = (range.offset + 3) / 4, end = (range.offset + range.size) / 4;
    if (first >= end || (buffer->acquired ? buffer->use.access == CLGL_READ : !gl_has_compute()))
        return;
    clgl_reduce_desc desc = {
        .op = CLGL_REDUCE_SUM, .type = CLGL_SCALAR_UINT, .offset = 4 * first, .count = end - first};
    desc.output_offset = 4 * (first + below(world, desc.count));
    buffer_reduce(buffer, buffer, desc);
}

static void open_checked_ring(struct world *world)
{
    uint32_t depth = 2 + (uint32_t)below(world, 4);
    checked_ring_open(&world->ring, &suite.cl, depth, (clgl_access)below(world, 3));
}

static void turn_the_ring(struct world *world, UNUSED struct checked_buffer *buffer)
{
    struct checked_ring *ring = &world->ring;
    clgl_slot slot;
    bool slowly = below(world, 40) == 0;
    if (below(world, 50) == 0) {
        checked_ring_close(ring);
        open_checked_ring(world);
    } else if (below(world, 2)) {
        if (ring->filled - ring->drawn < ring->desc.depth)
            checked_ring_fill(ring, slowly);
        else
            GIVES(CLGL_NOT_READY, clgl_ring_begin_fill(ring->handle, 0, &slot));
    } else if (ring->drawn < ring->filled) {
        checked_ring_draw(ring, slowly);
    } else {
        GIVES(CLGL_NOT_READY, clgl_ring_begin_draw(ring->handle, 0, &slot));
    }
}

static void create_image(struct world *world)
{
    static const GLenum formats[] = {GL_RGBA8, GL_RG8, GL_RGB8, GL_R32UI};
    GLenum format = formats[below(world, COUNT(formats))];
    world->image = (below(world, 2) ? image_wrap : image_create)(&suite.cl, format, odd_plane);
}

static void use_the_image(struct world *world, UNUSED struct checked_buffer *buffer)
{
    struct checked_image *image = &world->image;
    size_t choice = below(world, 6);
    if (world->image_acquired) {
        image_release(image);
        world->image_acquired = false;
    } else if (choice == 0) {
        image_finish(image);
        create_image(world);
    } else if (choice == 1 && !image->wrapped) {
        uint32_t width = 1 + (uint32_t)below(world, 50);
        image_resize(image, width, 1 + (uint32_t)below(world, 50), 1);
    } else if (choice <= 2) {
        image_check(image);
        image_gl_write(image);
    } else {
        image_acquire(image, (clgl_access)(choice % 3));
        world->image_acquired = true;
        if (choice % 3 != CLGL_OVERWRITE)
            image_check_cl(image);
        if (choice % 3 != CLGL_READ)
            image_cl_write(image);
    }
}

static void random_calls(UNUSED void **state)
{
    // clang-format off
#define MOVE(function) {#function, function}
    // clang-format on
    static const struct {
        const char *name;
        void (*run)(struct world *, struct checked_buffer *);
    } moves[] = {
        MOVE(hand_over),     MOVE(hand_over),     MOVE(hand_over),     MOVE(step),
        MOVE(step),          MOVE(step),          MOVE(check),         MOVE(change_size),
        MOVE(misuse),        MOVE(read_back),     MOVE(reduce),        MOVE(destroy),
        MOVE(turn_the_ring), MOVE(turn_the_ring), MOVE(use_the_image),
    };
    printf("To repeat this sequence: --seed %u\n", suite.seed);
    struct world world = {.random = hash32(suite.seed)};
    for (size_t i = 0; i < BUFFERS; i++)
        create(&world, &world.buffers[i]);
    create_image(&world);
    open_checked_ring(&world);
    world.readback = checked_readback_open(&suite.cl, LARGEST, READBACK_DEPTH);

    for (size_t i = 0; i < scaled(1500, 50000); i++) {
        size_t move = below(&world, COUNT(moves)), buffer = below(&world, BUFFERS);
        set_case("seed %u, move %zu: %s, buffer %zu", suite.seed, i, moves[move].name, buffer);
        moves[move].run(&world, &world.buffers[buffer]);
        NO_GL_ERROR();
    }

    for (size_t i = 0; i < BUFFERS; i++) {
        if (world.buffers[i].acquired)
            buffer_release(&world.buffers[i]);
        buffer_finish(&world.buffers[i]);
    }
    if (world.image_acquired)
        image_release(&world.image);
    image_finish(&world.image);
    checked_ring_close(&world.ring);
    checked_readback_drain(&world.readback);
    checked_readback_close(&world.readback);
}

TOPIC(model, TEST(random_calls));
