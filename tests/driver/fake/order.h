// Happens-before between the host, GL and CL, as vector clocks.
//
// The driver moves a command's bytes at once, so data cannot show a missing sync. Instead each
// command declares the addresses that it touches, and one that does not follow a conflicting
// command by a sync that the specifications promise is a violation.
#ifndef CLGL_FAKE_ORDER_H
#define CLGL_FAKE_ORDER_H

#include "driver.h"

// How memory is next used, which decides the barrier that a shader's write needs first.
enum use {
    USE_BY_CL, // no bit is defined for it, so it takes all
    USE_MAPPED,
    USE_BUFFER_UPDATE,
    USE_TEXTURE_UPDATE,
    USE_PIXEL_BUFFER,
    USE_FRAMEBUFFER,
    USE_STORAGE,
    USES
};

// A lane is a chain of commands. Each GL context has one, followed by one for each kind of barrier
// that tells how far the barrier reached. CL commands take any lane whose end they follow.
enum {
    LANES_PER_CONTEXT = 1 + USES,
    FIRST_CL_LANE = DRIVER_CONTEXTS * LANES_PER_CONTEXT,
    LANES = FIRST_CL_LANE + 48,
};

struct clock {
    uint32_t lanes[LANES];
};

// One command. Tick 0 is no command, which everything follows.
struct stamp {
    int lane;
    uint32_t tick;
};

enum side {
    SIDE_HOST,
    SIDE_GL,
    SIDE_CL,
};

struct command {
    enum side side;
    struct stamp stamp;
    struct clock clock; // all that is known to end before it does
};

// Bytes that the driver or the program has allocated.
struct span {
    uint8_t *bytes;
    size_t size;
    bool external; // imported from Vulkan, so semaphores must name it
};

enum touch {
    TOUCH_READ,
    TOUCH_WRITE,
    TOUCH_SHADER_WRITE,
    TOUCH_ACQUIRE, // a write that keeps GL out until TOUCH_RELEASE
    TOUCH_RELEASE,
};

void order_reset(void);

void clock_join(struct clock *clock, const struct clock *other);
bool clock_follows(const struct clock *clock, struct stamp stamp);

// Makes `command` follow all that the host knows, and gives it its place on a lane.
void order_submit(struct command *command, int lane);
int order_free_cl_lane(const struct clock *clock);

// The host has seen everything in `clock` end.
void order_host_learns(const struct clock *clock);
bool order_host_knows(struct stamp stamp);

void order_touch(const struct command *command, struct span span, enum touch touch, enum use use);

// The same for a read that may race, as long as nothing uses its result. False if it does race.
bool order_try_read(const struct command *command, struct span span, enum use use);
void order_host_touch(const void *bytes, size_t size, enum touch touch);

// A semaphore operation of GL's names `span`, for the uses by `side` that `clock` follows.
void order_name(const struct clock *clock, struct span span, enum side side);

// The memory goes away, which is a violation if CL may still be using it.
void order_free(struct span span);
void order_forget(struct span span);

// A cl_mem goes away while acquired, which lets GL in again.
void order_abandon(struct span span);

void apply_step(struct span span, struct step step);

// Fresh memory, which holds a pattern and not zeros.
struct span device_memory(size_t size);

// The part of `span` at `offset`. One that does not fit is a violation, and gives an empty span.
struct span span_part(struct span span, size_t offset, size_t size);
struct span span_of(const void *bytes, size_t size);

#endif
