// What the frame timer records, and the sums that turn it into times.
//
// GL and CL each get a line of marks. A mark is a timestamp, and says what its side does until the
// next. The two clocks are never compared: the switch is what GL waits beyond what CL works.
//
//     GL   | GL | COPY | WAIT | BESIDE |       WAIT        | COPY | GL |
//     CL                         | COPY | KERNELS | COPY |
#ifndef CLGL_TRANSPORT_TIMELINE_H
#define CLGL_TRANSPORT_TIMELINE_H

#include "base/util.h"

#include <clgl/timer.h>

enum activity {
    ACTIVITY_GL,      // the application's GL work
    ACTIVITY_BESIDE,  // the same, while CL has an object
    ACTIVITY_WAIT,    // GL signals CL, or waits for it
    ACTIVITY_GL_COPY, // a hand-off's
    ACTIVITY_CL_COPY,
    ACTIVITY_KERNELS,
    ACTIVITY_IDLE, // CL has no object, or waits for GL
    ACTIVITY_COUNT,
};

// The fields of clgl_times.
enum part {
    PART_FRAME,
    PART_GL,
    PART_KERNELS,
    PART_COPIES,
    PART_SWITCH,
    PART_COUNT,
};

enum sharing {
    SHARING_CONTEXT, // the inline device: kernels are GL's work
    SHARING_GPU,     // the sides take turns
    SHARING_NOTHING, // a CPU device works while GL does
};

// For each part, why it cannot be known, or NULL.
struct doubts {
    const char *reasons[PART_COUNT];
};

struct frame_sums {
    uint64_t frames;
    uint64_t known[PART_COUNT], nanoseconds[PART_COUNT];
    uint64_t whole_frames, of_whole_frames[PART_COUNT]; // those that know every part
    struct doubts doubts;
};

// `parts` has a bit for each. A part keeps its first reason.
void clgli_doubt(struct doubts *doubts, unsigned parts, const char *reason);

// Adds a frame, given the time that each activity took in it.
void clgli_sums_add(struct frame_sums *sums, enum sharing sharing,
                    const uint64_t spent[ACTIVITY_COUNT], struct doubts doubts);

// The means are over the frames that know every part, if at least half do, so that they add up.
// Otherwise a part is the mean over the frames that know it, if at least half do.
clgl_times clgli_sums_mean(const struct frame_sums *sums);

#endif
