#include "order.h"

#include "record.h"

#include <string.h>

// A use of memory that later ones may still conflict with.
struct access {
    uintptr_t begin, end;
    struct stamp stamp;
    enum side side;
    enum touch touch;
    bool named;
    const char *call;
};

enum {
    MAX_ACCESSES = 1 << 16
};

static struct access accesses[MAX_ACCESSES];
static size_t access_count;
static struct clock host; // what the host has seen end
static struct clock ends; // the last tick of each lane

void order_reset(void)
{
    access_count = 0;
    host = ends = (struct clock){0};
}

void clock_join(struct clock *clock, const struct clock *other)
{
    for (int i = 0; i < LANES; i++)
        if (clock->lanes[i] < other->lanes[i])
            clock->lanes[i] = other->lanes[i];
}

bool clock_follows(const struct clock *clock, struct stamp stamp)
{
    return clock->lanes[stamp.lane] >= stamp.tick;
}

int order_free_cl_lane(const struct clock *clock)
{
    for (int i = FIRST_CL_LANE; i < LANES; i++)
        if (clock->lanes[i] == ends.lanes[i] || host.lanes[i] == ends.lanes[i])
            return i;
    violation("more unordered CL commands than the driver can track");
    return FIRST_CL_LANE;
}

void order_submit(struct command *command, int lane)
{
    clock_join(&command->clock, &host);
    command->stamp = (struct stamp){lane, ++ends.lanes[lane]};
    command->clock.lanes[lane] = command->stamp.tick;
}

static bool barrier_follows(const struct clock *clock, const struct access *access, enum use use)
{
    return access->touch != TOUCH_SHADER_WRITE ||
           clock->lanes[access->stamp.lane + 1 + (int)use] >= access->stamp.tick;
}

void order_host_learns(const struct clock *clock)
{
    clock_join(&host, clock);
    size_t kept = 0;
    for (size_t i = 0; i < access_count; i++) {
        const struct access *access = &accesses[i];
        if (access->touch == TOUCH_ACQUIRE || !clock_follows(&host, access->stamp) ||
            !barrier_follows(&host, access, USE_BY_CL))
            accesses[kept++] = *access;
    }
    access_count = kept;
}

bool order_host_knows(struct stamp stamp)
{
    return clock_follows(&host, stamp);
}

static bool overlaps(const struct access *access, struct span span)
{
    return access->begin < (uintptr_t)span.bytes + span.size && (uintptr_t)span.bytes < access->end;
}

static void check_pair(const struct command *command, const struct access *old, bool external,
                       enum use use)
{
    if (old->touch == TOUCH_ACQUIRE && command->side != SIDE_CL)
        violation("uses memory that CL has acquired");
    else if (!clock_follows(&command->clock, old->stamp))
        violation("is not ordered after %s, which used the same memory", old->call);
    else if (!barrier_follows(&command->clock, old, use))
        violation("needs a memory barrier after the shader writes of %s", old->call);
    else if (external && old->side != command->side && !old->named && !order_host_knows(old->stamp))
        violation("follows %s by a semaphore that does not name the object", old->call);
}

// Whether all that would conflict with `old` is also caught by `next`.
static bool replaces(const struct access *next, const struct access *old)
{
    if (next->begin > old->begin || next->end < old->end)
        return false;
    if (old->touch == TOUCH_ACQUIRE)
        return next->touch == TOUCH_RELEASE;
    if (next->touch == TOUCH_READ)
        return old->touch == TOUCH_READ && old->stamp.lane == next->stamp.lane;
    return true;
}

void order_touch(const struct command *command, struct span span, enum touch touch, enum use use)
{
    uintptr_t begin = (uintptr_t)span.bytes;
    struct access next = {begin, begin + span.size, command->stamp, command->side, touch,
                          false, current_call()};
    if (!span.size)
        return;
    for (size_t i = access_count; i-- > 0;) {
        struct access *old = &accesses[i];
        if (!overlaps(old, span))
            continue;
        if (touch != TOUCH_READ || old->touch != TOUCH_READ)
            check_pair(command, old, span.external, use);
        if (replaces(&next, old))
            *old = accesses[--access_count];
    }
    if (command->side != SIDE_HOST && require(access_count < MAX_ACCESSES, "too many accesses"))
        accesses[access_count++] = next;
}

bool order_try_read(const struct command *command, struct span span, enum use use)
{
    bool ordered = true;
    for (size_t i = access_count; i-- > 0;) {
        const struct access *old = &accesses[i];
        if (overlaps(old, span) && old->touch != TOUCH_READ &&
            !(clock_follows(&command->clock, old->stamp) &&
              barrier_follows(&command->clock, old, use))) {
            ordered = false;
            accesses[i] = accesses[--access_count];
        }
    }
    order_touch(command, span, TOUCH_READ, use);
    return ordered;
}

void order_host_touch(const void *bytes, size_t size, enum touch touch)
{
    struct command command = {.side = SIDE_HOST, .clock = host};
    order_touch(&command, span_of(bytes, size), touch, USE_MAPPED);
}

void order_name(const struct clock *clock, struct span span, enum side side)
{
    for (size_t i = 0; i < access_count; i++) {
        struct access *old = &accesses[i];
        if (overlaps(old, span) && old->side == side && clock_follows(clock, old->stamp))
            old->named = true;
    }
}

static void drop(struct span span, bool must_be_idle)
{
    for (size_t i = access_count; i-- > 0;) {
        struct access *old = &accesses[i];
        if (!overlaps(old, span))
            continue;
        if (must_be_idle && old->side == SIDE_CL && !order_host_knows(old->stamp))
            violation("frees memory that %s may still be using", old->call);
        *old = accesses[--access_count];
    }
}

void order_free(struct span span)
{
    drop(span, true);
}

void order_forget(struct span span)
{
    drop(span, false);
}

struct span span_part(struct span span, size_t offset, size_t size)
{
    if (offset > span.size || size > span.size - offset) {
        violation("%zu bytes at %zu reach past an object of %zu", size, offset, span.size);
        return (struct span){0};
    }
    return (struct span){span.bytes ? span.bytes + offset : NULL, size, span.external};
}

struct span span_of(const void *bytes, size_t size)
{
    return (struct span){(uint8_t *)bytes, size, false};
}

void order_abandon(struct span span)
{
    for (size_t i = 0; i < access_count; i++)
        if (accesses[i].touch == TOUCH_ACQUIRE && accesses[i].begin == (uintptr_t)span.bytes)
            accesses[i].touch = TOUCH_WRITE;
}

struct span device_memory(size_t size)
{
    // The rest of a large block stays untouched, and so costs nothing.
    const size_t filled = 1 << 18;
    return span_of(memset(arena_new(size), 0xcd, size < filled ? size : filled), size);
}
