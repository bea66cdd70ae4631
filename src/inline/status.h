// A buffer in which the GPU reports on commands, and which the host reads once their fence has
// passed. A command takes a slot when it is issued, and gives it back in the same order.
#ifndef CLGL_INLINE_STATUS_H
#define CLGL_INLINE_STATUS_H

#include "driver/gl/context.h"

enum {
    STATUS_SLOTS = 4096,
};

struct slot {
    uint32_t ran, cut; // as struct launch describes
    uint64_t times[2]; // the start and the end, on the GPU's clock
};

struct status {
    GLuint buffer;
    struct slot *slots; // mapped for good
    uint64_t taken, given_back;
    int64_t clock_offset; // the host's less the GPU's
    uint64_t clock_time;  // when that was measured
};

// Makes the buffer, unless it is there.
clgl_status status_open(const struct gl *gl, struct status *status);

static inline bool status_is_full(const struct status *status)
{
    return status->taken - status->given_back == STATUS_SLOTS;
}

// The slot is zeroed.
struct slot *status_take(struct status *status);

// Have the GPU store in the slot when it passes each of them. The first gives 0 where GL cannot.
GLuint status_start_timer(const struct gl *gl, struct status *status);
void status_stop_timer(const struct gl *gl, const struct status *status, GLuint timer,
                       const struct slot *slot);

#endif
