// Random sequences of calls, with misuse mixed in, against a model on the CPU.
#include "models.h"
#include "picture.h"
#include "suite.h"

#include <stdio.h>

enum {
    TWINS = 8,
    LARGEST = 6000,
    READBACK_DEPTH = 4,
};

struct world {
    uint32_t random;
    struct twin twins[TWINS];
    struct picture picture;
    bool picture_acquired;
    struct watch watch;
    struct reel reel;
};

static size_t below(struct world *world, size_t limit)
{
    return scramble(world->random++) % limit;
}

struct range {
    size_t offset, size;
};

// Never empty, and within what the side that has the buffer may touch.
static struct range some_range(struct world *world, const struct twin *twin)
{
    size_t start = twin->acquired ? twin->use.offset : 0;
    size_t end = twin->acquired && twin->use.size ? start + twin->use.size : twin->size;
    size_t offset = start + below(world, end - start);
    return (struct range){offset, 1 + below(world, end - offset)};
}

static void create(struct world *world, struct twin *twin)
{
    enum origin origin = (enum origin)below(world, gl_has(4, 4) ? 6 : 2) % 4;
    uint32_t flags = origin == WRAPPED && below(world, 4) == 0 ? CLGL_MAY_ORPHAN : 0;
    size_t size = 1 + below(world, LARGEST);
    *twin = twin_create_with(&suite.rig, origin, size, (clgl_route)below(world, 5), flags);
}

static void destroy(struct world *world, struct twin *twin)
{
    if (twin->wrapped) {
        clgl_destroy_object(twin->object);
        twin->object = NULL;
        twin_check(twin);
    }
    twin_destroy(twin);
    create(world, twin);
}

// Hands over the twin, and some others that the same side has.
static void hand_over(struct world *world, struct twin *twin)
{
    struct twin *places[TWINS], list[TWINS];
    size_t count = 0;
    bool to_cl = !twin->acquired;
    for (struct twin *other = world->twins; other < world->twins + TWINS; other++) {
        if (other != twin && (other->acquired == to_cl || below(world, 3)))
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
    (to_cl ? twins_acquire : twins_release)(list, count);
    for (size_t i = 0; i < count; i++) {
        *places[i] = list[i];
        if (to_cl && list[i].use.access == CLGL_OVERWRITE)
            twin_cl_step(places[i]);
    }
}

static void step(struct world *world, struct twin *twin)
{
    bool slowly = below(world, 40) == 0;
    if (twin->acquired) {
        if (slowly)
            cl_delay(&suite.rig, 1);
        twin_cl_step(twin);
        return;
    }
    if (slowly)
        gl_delay();
    struct range range = some_range(world, twin);
    if (below(world, 2))
        twin_gl_step(twin);
    else
        twin_gl_write(twin, range.offset, range.size);
}

static void check(UNUSED struct world *world, struct twin *twin)
{
    if (twin->acquired)
        twin_check_cl(twin);
    else
        twin_check(twin);
}

static void change_size(struct world *world, struct twin *twin)
{
    size_t size = 1 + below(world, LARGEST), before = twin->size;
    if (twin->acquired && twin->wrapped) {
        GIVES(CLGL_ERROR_ALREADY_ACQUIRED, clgl_refresh(twin->object));
    } else if (twin->acquired) {
        GIVES(CLGL_ERROR_ALREADY_ACQUIRED, clgl_resize_buffer(twin->object, size));
    } else if (!twin->wrapped) {
        twin_resize(twin, size);
    } else {
        if (twin->origin == WRAPPED)
            twin_respecify(twin, size);
        if (twin->size != before)
            GIVES(CLGL_ERROR_RESPECIFIED, clgl_acquire(suite.rig.bridge, &twin->use, 1));
        OK(clgl_refresh(twin->object));
    }
}

static void misuse(struct world *world, struct twin *twin)
{
    clgl_bridge *bridge = suite.rig.bridge;
    struct twin *other = &world->twins[below(world, TWINS)];
    clgl_use uses[] = {{.object = other->object}, {.object = twin->object}};
    if (twin == other && twin->acquired) {
        GIVES(CLGL_ERROR_DUPLICATE_OBJECT, clgl_release(bridge, uses, 2));
    } else if (twin == other) {
        GIVES(CLGL_ERROR_DUPLICATE_OBJECT, clgl_acquire(bridge, uses, 2));
    } else if (twin->acquired) {
        GIVES(CLGL_ERROR_ALREADY_ACQUIRED, clgl_acquire(bridge, uses, 2));
    } else if (other->acquired) {
        GIVES(CLGL_ERROR_NOT_ACQUIRED, clgl_release(bridge, uses, 2));
    } else {
        uses[1].offset = below(world, twin->size);
        uses[1].size = twin->size - uses[1].offset + 1;
        GIVES(CLGL_ERROR_OUT_OF_RANGE, clgl_acquire(bridge, uses, 2));
    }
}

static void read_back(struct world *world, struct twin *twin)
{
    struct watch *watch = &world->watch;
    struct range range = some_range(world, twin);
    if (watch->requested - watch->taken < READBACK_DEPTH) {
        watch_request(watch, twin, range.offset, range.size);
    } else {
        GIVES(CLGL_ERROR_FULL,
              clgl_readback_request(watch->readback, twin->object, range.offset, range.size, 0));
        watch_take(watch, CLGL_FOREVER);
    }
    if (below(world, 2))
        watch_take(watch, 0);
    if (below(world, 30) == 0) {
        watch_close(watch);
        *watch = watch_open(&suite.rig, LARGEST, READBACK_DEPTH);
    }
}

static void reduce(struct world *world, struct twin *twin)
{
    struct range range = some_range(world, twin);
    size_t first = (range.offset + 3) / 4, end = (range.offset + range.size) / 4;
    if (first >= end || (twin->acquired ? twin->use.access == CLGL_READ : !gl_has_compute()))
        return;
    clgl_reduce_desc desc = {
        .op = CLGL_REDUCE_SUM, .type = CLGL_SCALAR_UINT, .offset = 4 * first, .count = end - first};
    desc.output_offset = 4 * (first + below(world, desc.count));
    twin_reduce(twin, twin, desc);
}

static void open_reel(struct world *world)
{
    uint32_t depth = 2 + (uint32_t)below(world, 4);
    reel_open(&world->reel, &suite.rig, depth, (clgl_access)below(world, 3));
}

static void turn_the_ring(struct world *world, UNUSED struct twin *twin)
{
    struct reel *reel = &world->reel;
    clgl_slot slot;
    bool slowly = below(world, 40) == 0;
    if (below(world, 50) == 0) {
        reel_close(reel);
        open_reel(world);
    } else if (below(world, 2)) {
        if (reel->filled - reel->drawn < reel->desc.depth)
            reel_fill(reel, slowly);
        else
            GIVES(CLGL_NOT_READY, clgl_ring_begin_fill(reel->ring, 0, &slot));
    } else if (reel->drawn < reel->filled) {
        reel_draw(reel, slowly);
    } else {
        GIVES(CLGL_NOT_READY, clgl_ring_begin_draw(reel->ring, 0, &slot));
    }
}

static void create_picture(struct world *world)
{
    static const GLenum formats[] = {GL_RGBA8, GL_RG8, GL_RGB8, GL_R32UI};
    GLenum format = formats[below(world, COUNT(formats))];
    world->picture =
        (below(world, 2) ? picture_wrap : picture_create)(&suite.rig, format, odd_plane);
}

static void use_the_picture(struct world *world, UNUSED struct twin *twin)
{
    struct picture *picture = &world->picture;
    size_t choice = below(world, 6);
    if (world->picture_acquired) {
        picture_release(picture);
        world->picture_acquired = false;
    } else if (choice == 0) {
        picture_finish(picture);
        create_picture(world);
    } else if (choice == 1 && !picture->wrapped) {
        uint32_t width = 1 + (uint32_t)below(world, 50);
        picture_resize(picture, width, 1 + (uint32_t)below(world, 50), 1);
    } else if (choice <= 2) {
        picture_check(picture);
        picture_gl_write(picture);
    } else {
        picture_acquire(picture, (clgl_access)(choice % 3));
        world->picture_acquired = true;
        if (choice % 3 != CLGL_OVERWRITE)
            picture_check_cl(picture);
        if (choice % 3 != CLGL_READ)
            picture_cl_write(picture);
    }
}

static void random_calls(UNUSED void **state)
{
    // clang-format off
#define MOVE(function) {#function, function}
    // clang-format on
    static const struct {
        const char *name;
        void (*run)(struct world *, struct twin *);
    } moves[] = {
        MOVE(hand_over),     MOVE(hand_over),     MOVE(hand_over),       MOVE(step),
        MOVE(step),          MOVE(step),          MOVE(check),           MOVE(change_size),
        MOVE(misuse),        MOVE(read_back),     MOVE(reduce),          MOVE(destroy),
        MOVE(turn_the_ring), MOVE(turn_the_ring), MOVE(use_the_picture),
    };
    printf("To repeat this sequence: --seed %u\n", suite.seed);
    struct world world = {.random = scramble(suite.seed)};
    for (size_t i = 0; i < TWINS; i++)
        create(&world, &world.twins[i]);
    create_picture(&world);
    open_reel(&world);
    world.watch = watch_open(&suite.rig, LARGEST, READBACK_DEPTH);

    for (size_t i = 0; i < scaled(1500, 50000); i++) {
        size_t move = below(&world, COUNT(moves)), twin = below(&world, TWINS);
        set_case("seed %u, move %zu: %s, buffer %zu", suite.seed, i, moves[move].name, twin);
        moves[move].run(&world, &world.twins[twin]);
        NO_GL_ERROR();
    }

    for (size_t i = 0; i < TWINS; i++) {
        if (world.twins[i].acquired)
            twin_release(&world.twins[i]);
        twin_finish(&world.twins[i]);
    }
    if (world.picture_acquired)
        picture_release(&world.picture);
    picture_finish(&world.picture);
    reel_close(&world.reel);
    watch_drain(&world.watch);
    watch_close(&world.watch);
}

TOPIC(model, TEST(random_calls));
