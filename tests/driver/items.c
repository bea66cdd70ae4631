// Objects and rings, each beside a model of its contents.
#include "rig.h"

#include <string.h>

enum {
    MAX_ITEMS = 600,
    LARGE_SIZE = (1 << 20) + 36,
};

static const struct {
    clgl_kind kind;
    bool wrapped;
    GLenum format;
    uint32_t depth;
    size_t size;
} shapes[SHAPES] = {
    [CREATED_BUFFER] = {CLGL_BUFFER, false, 0, 0, BUFFER_SIZE},
    [WRAPPED_BUFFER] = {CLGL_BUFFER, true, 0, 0, BUFFER_SIZE},
    [LARGE_BUFFER] = {CLGL_BUFFER, true, 0, 0, LARGE_SIZE},
    [CREATED_TEXTURE] = {CLGL_TEXTURE, false, GL_RGBA8, 0, WIDTH *HEIGHT * 4},
    [CREATED_VOLUME] = {CLGL_TEXTURE, false, GL_R8, 3, WIDTH *HEIGHT * 3},
    [CREATED_FLOATS] = {CLGL_TEXTURE, false, GL_R32F, 0, WIDTH *HEIGHT * 4},
    [WRAPPED_TEXTURE] = {CLGL_TEXTURE, true, GL_RGBA8, 0, WIDTH *HEIGHT * 4},
    [WRAPPED_FLOATS] = {CLGL_TEXTURE, true, GL_R32F, 0, WIDTH *HEIGHT * 4},
    [WRAPPED_RGB] = {CLGL_TEXTURE, true, GL_RGB8, 0, WIDTH *HEIGHT * 3},
    [WRAPPED_RENDERBUFFER] = {CLGL_RENDERBUFFER, true, GL_RGBA8, 0, WIDTH *HEIGHT * 4},
};

static struct item all_items[MAX_ITEMS];
static size_t item_count;
static uint8_t models[8 << 20];
static size_t models_used;
static struct {
    clgl_kind kind;
    GLuint name;
} own[MAX_ITEMS];
static size_t own_count;

void items_reset(void)
{
    item_count = models_used = own_count = 0;
}

void items_delete_names(void)
{
    for (size_t i = 0; i < own_count; i++) {
        if (own[i].kind == CLGL_BUFFER)
            glDeleteBuffers(1, &own[i].name);
        else if (own[i].kind == CLGL_TEXTURE)
            glDeleteTextures(1, &own[i].name);
        else
            glDeleteRenderbuffers(1, &own[i].name);
    }
}

struct item *item_adopt(clgl_object *object, size_t size)
{
    // Twice the size leaves room for a resize.
    EXPECT(item_count < MAX_ITEMS && models_used + 2 * size <= sizeof models, "too many items");
    struct item *item = &all_items[item_count++];
    *item = (struct item){object, size, memset(models + models_used, 0, 2 * size), false};
    models_used += 2 * size;
    return item;
}

static GLuint make_own(enum shape shape, const uint8_t *data)
{
    GLuint name = 0;
    if (shapes[shape].kind == CLGL_BUFFER) {
        glGenBuffers(1, &name);
        glBindBuffer(GL_ARRAY_BUFFER, name);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)shapes[shape].size, data, GL_DYNAMIC_DRAW);
    } else if (shapes[shape].kind == CLGL_TEXTURE) {
        glGenTextures(1, &name);
        glBindTexture(GL_TEXTURE_2D, name);
        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)shapes[shape].format, WIDTH, HEIGHT, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, NULL);
        if (shape != WRAPPED_RGB)
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    } else {
        glGenRenderbuffers(1, &name);
        glBindRenderbuffer(GL_RENDERBUFFER, name);
        glRenderbufferStorage(GL_RENDERBUFFER, shapes[shape].format, WIDTH, HEIGHT);
    }
    own[own_count].kind = shapes[shape].kind;
    return own[own_count++].name = name;
}

static clgl_object_desc created_desc(enum shape shape)
{
    if (shapes[shape].kind == CLGL_BUFFER)
        return (clgl_object_desc){.size = shapes[shape].size};
    return (clgl_object_desc){.kind = CLGL_TEXTURE,
                              .format = shapes[shape].format,
                              .width = WIDTH,
                              .height = HEIGHT,
                              .depth = shapes[shape].depth};
}

struct item *item_with(enum shape shape, clgl_route route, uint32_t flags)
{
    struct item *item = item_adopt(NULL, shapes[shape].size);
    clgl_object_desc desc = created_desc(shape);
    if (shapes[shape].kind == CLGL_BUFFER) {
        for (size_t i = 0; i < item->size; i++)
            item->model[i] = (uint8_t)(i + i / 251 + item_count);
        desc.data = item->model;
    }
    if (shapes[shape].wrapped) {
        desc = (clgl_object_desc){.kind = shapes[shape].kind};
        desc.target = desc.kind == CLGL_TEXTURE ? GL_TEXTURE_2D : 0;
        APP(desc.gl_name = make_own(shape, item->model),
            driver_read(desc.gl_name, item->model, item->size));
    }
    desc.route = route;
    desc.flags = flags;
    OK(clgl_create_object(bridge, &desc, &item->object));
    return item;
}

struct item *item_new(enum shape shape)
{
    return item_with(shape, CLGL_ROUTE_AUTO, 0);
}

static void step_model(struct item *item, struct step step)
{
    size_t end = step.size ? step.offset + step.size : item->size;
    for (size_t i = step.offset; i < end; i++)
        item->model[i] = (uint8_t)(item->model[i] * step.multiplier + step.addend);
}

// The application orders its own shaders, and leaves the rest to the library.
static void own_barrier(struct item *item)
{
    GLint major = 0;
    glGetIntegerv(GL_MAJOR_VERSION, &major);
    if (item->needs_barrier && major >= 4)
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    item->needs_barrier = false;
}

void gl_step(struct item *item)
{
    const struct step step = {.multiplier = 3, .addend = 1};
    APP(own_barrier(item), driver_run_shader(clgl_gl_name(item->object), step));
    item->needs_barrier = true;
    step_model(item, step);
}

static void run_kernel(struct item *item, cl_command_queue queue, struct step step)
{
    APP(driver_run_kernel(queue, clgl_mem(item->object), step));
    item->needs_barrier = false;
    step_model(item, step);
}

void cl_step_on(struct item *item, cl_command_queue queue, size_t offset, size_t size)
{
    run_kernel(item, queue, (struct step){5, 7, offset, size});
}

void cl_step(struct item *item)
{
    cl_step_on(item, clgl_queue(bridge), 0, 0);
}

void cl_overwrite(struct item *item, size_t offset, size_t size)
{
    run_kernel(item, clgl_queue(bridge),
               (struct step){0, (uint8_t)(item->model[offset] + 1), offset, size});
}

void expect_contents(struct item *item)
{
    static uint8_t seen[LARGE_SIZE];
    APP(own_barrier(item), driver_read(clgl_gl_name(item->object), seen, item->size));
    EXPECT_CLEAN();
    EXPECT(memcmp(seen, item->model, item->size) == 0, "GL sees wrong bytes in item %td, on %s",
           item - all_items, clgl_route_name(clgl_object_route(item->object)));
}

static const clgl_use *uses_of(struct item *const *items, size_t count)
{
    static clgl_use uses[MAX_ITEMS];
    for (size_t i = 0; i < count; i++)
        uses[i] = (clgl_use){.object = items[i]->object};
    return uses;
}

void acquire(struct item *const *items, size_t count)
{
    OK(clgl_acquire(bridge, uses_of(items, count), count));
}

void release(struct item *const *items, size_t count)
{
    OK(clgl_release(bridge, uses_of(items, count), count));
}

void round_trip(struct item *const *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        gl_step(items[i]);
    acquire(items, count);
    for (size_t i = 0; i < count; i++)
        cl_step(items[i]);
    release(items, count);
    for (size_t i = 0; i < count; i++)
        expect_contents(items[i]);
}

struct ring ring_new(enum shape shape, uint32_t depth, clgl_ring_mode mode, clgl_access access)
{
    const clgl_ring_desc desc = {created_desc(shape), depth, mode, access, 0, {0}};
    struct ring ring = {.size = shapes[shape].size, .access = access};
    OK(clgl_create_ring(bridge, &desc, &ring.ring));
    return ring;
}

void ring_fill(struct ring *ring)
{
    clgl_slot slot;
    OK(clgl_ring_begin_fill(ring->ring, 0, &slot));
    if (!ring->slots[slot.index])
        ring->slots[slot.index] = item_adopt(slot.object, ring->size);
    if (ring->access == CLGL_OVERWRITE)
        cl_overwrite(ring->slots[slot.index], 0, 0);
    else
        cl_step(ring->slots[slot.index]);
    OK(clgl_ring_end_fill(ring->ring));
}

// A slot of CLGL_RING_NEWEST takes a few polls to be found finished.
static clgl_status begin_draw_soon(clgl_ring *ring, clgl_slot *slot)
{
    clgl_status status = CLGL_NOT_READY;
    for (int i = 0; i < 8 && status == CLGL_NOT_READY; i++)
        status = clgl_ring_begin_draw(ring, 0, slot);
    return status;
}

clgl_slot ring_draw(struct ring *ring)
{
    clgl_slot slot;
    do
        rig_before();
    while (rig_must_repeat(begin_draw_soon(ring->ring, &slot), "clgl_ring_begin_draw", __FILE__,
                           __LINE__));
    expect_contents(ring->slots[slot.index]);
    OK(clgl_ring_end_draw(ring->ring));
    return slot;
}

void expect_readback(clgl_readback *readback, uint64_t frame, const uint8_t *bytes, size_t size)
{
    clgl_readback_result result;
    rig_before();
    clgl_status status = clgl_readback_take(readback, CLGL_FOREVER, &result);
    // A request whose copy the driver failed is dropped.
    if (rig_must_repeat(status, "clgl_readback_take", __FILE__, __LINE__))
        return;
    APP(driver_host_read(result.data, result.size));
    EXPECT_CLEAN();
    EXPECT(result.frame == frame && result.size == size && memcmp(result.data, bytes, size) == 0,
           "the readback of frame %d is wrong", (int)frame);
}

struct item *leave_work_in_flight(void)
{
    clgl_readback *readback = NULL;
    clgl_slot slot;
    struct item *items[] = {item_new(CREATED_BUFFER), item_new(WRAPPED_BUFFER),
                            item_new(CREATED_TEXTURE)};
    struct ring ring = ring_new(CREATED_BUFFER, 5, CLGL_RING_IN_ORDER, CLGL_READ_WRITE);
    OK(clgl_create_readback(bridge, 64, 2, &readback));
    round_trip(items, COUNT(items));

    // A slot in every state.
    for (int i = 0; i < 3; i++)
        ring_fill(&ring);
    ring_draw(&ring);
    OK(clgl_ring_begin_draw(ring.ring, 0, &slot));
    OK(clgl_ring_begin_fill(ring.ring, 0, &slot));

    OK(clgl_readback_request(readback, items[0]->object, 0, 64, 0));
    acquire(items, COUNT(items));
    for (size_t i = 0; i < COUNT(items); i++)
        cl_step(items[i]);
    OK(clgl_readback_request(readback, items[0]->object, 0, 64, 1));
    return items[0];
}
