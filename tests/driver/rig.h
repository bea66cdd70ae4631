// The application that the tests play: a bridge on the test driver, and objects whose contents
// are followed by a model. Tests allocate nothing, so every allocation is the library's.
#ifndef CLGL_TEST_RIG_H
#define CLGL_TEST_RIG_H

#include "machines.h"

#include <glad/gl.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

extern clgl_bridge *bridge;

// Starts the driver, with some GL state set that the library must leave alone.
void rig_start(struct machine machine);
void rig_open(struct machine machine, clgl_params params);

// Opens the method that is a test's state, and checks that the bridge took it.
const struct method *rig_open_method(void **state);
void rig_open_index(int index);

// Destroys the bridge and the application's objects. Nothing may be left, and no rule broken.
void rig_close(void);

// Fails the test. While rig_catcher is set, it jumps there with the message in rig_failure.
_Noreturn void rig_fail(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
extern jmp_buf *rig_catcher;
extern char rig_failure[1024];

#define EXPECT(condition, ...) ((condition) ? (void)0 : rig_fail(__FILE__, __LINE__, __VA_ARGS__))
#define EXPECT_CLEAN() rig_expect_clean(__FILE__, __LINE__)
#define EXPECT_TEXT(text, part) rig_expect_text(text, part, __FILE__, __LINE__)

// The call must succeed, and change no GL state. If the driver's one fault makes it fail, it must
// say why, and succeed when it is repeated.
#define OK(call)                                                                                   \
    do                                                                                             \
        rig_before();                                                                              \
    while (rig_must_repeat(call, #call, __FILE__, __LINE__))

// Calls of the application's own to the drivers.
#define APP(...) (driver_set_application(true), __VA_ARGS__, driver_set_application(false))

void rig_expect_clean(const char *file, int line);
void rig_expect_text(const char *text, const char *part, const char *file, int line);
void rig_before(void);
bool rig_must_repeat(clgl_status status, const char *call, const char *file, int line);

// Runs each test once for every method, with the method as its state.
int run_on_every_method(const char *group, const struct CMUnitTest *tests, size_t count);

cl_command_queue new_queue(cl_command_queue_properties properties);

enum shape {
    CREATED_BUFFER,
    WRAPPED_BUFFER,
    LARGE_BUFFER, // wrapped, and large enough for the copying shader
    CREATED_TEXTURE,
    CREATED_VOLUME,
    CREATED_FLOATS,
    WRAPPED_TEXTURE,
    WRAPPED_FLOATS,
    WRAPPED_RGB, // also left incomplete
    WRAPPED_RENDERBUFFER,
    SHAPES
};

enum {
    BUFFER_SIZE = 4100,
    WIDTH = 21,
    HEIGHT = 13,
};

struct item {
    clgl_object *object;
    size_t size;
    uint8_t *model;
    bool needs_barrier; // the application's shader wrote it last
};

// Items last until the next rig_start.
struct item *item_new(enum shape shape);
struct item *item_with(enum shape shape, clgl_route route, uint32_t flags);

// Follows a buffer or texture of zeros that the test made.
struct item *item_adopt(clgl_object *object, size_t size);

// The two steps do not commute.
void gl_step(struct item *item);
void cl_step(struct item *item);
void cl_step_on(struct item *item, cl_command_queue queue, size_t offset, size_t size);
void cl_overwrite(struct item *item, size_t offset, size_t size);

// GL draws the item, and must see the model's bytes.
void expect_contents(struct item *item);

void acquire(struct item *const *items, size_t count);
void release(struct item *const *items, size_t count);

// GL's step, a hand-off, CL's step, a hand-off, and a check.
void round_trip(struct item *const *items, size_t count);

// A ring of buffers or textures, with an item for each slot.
struct ring {
    clgl_ring *ring;
    size_t size;
    clgl_access access;
    struct item *slots[8];
};

struct ring ring_new(enum shape shape, uint32_t depth, clgl_ring_mode mode, clgl_access access);
void ring_fill(struct ring *ring);
clgl_slot ring_draw(struct ring *ring);

// Takes the oldest result, which must be these bytes.
void expect_readback(clgl_readback *readback, uint64_t frame, const uint8_t *bytes, size_t size);

// Leaves objects acquired, a ring in mid-turn and readbacks waiting. Gives one of the objects.
struct item *leave_work_in_flight(void);

// For rig.c.
void items_reset(void);
void items_delete_names(void);

#endif
