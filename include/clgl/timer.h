// Where a frame's time goes: to GL, to kernels, to copies, or to the switch between GL and CL.
// Since 1.2.
//
//     clgl_begin_timing(bridge);
//     ... draws, hand-offs and kernels ...
//     clgl_end_timing(bridge);
//     if (clgl_take_times(bridge, &times) == CLGL_OK) ...   the times of earlier frames
//
// Create the bridge with CLGL_PROFILING, or the time of kernels cannot be known. Outside a timed
// frame the timer does nothing. Inside one it adds GL timestamps, flushes and empty kernels.
// Make all three calls in one GL context, as contexts do not share timestamps.
#ifndef CLGL_TIMER_H
#define CLGL_TIMER_H

#include <clgl/base.h>

#ifdef __cplusplus
extern "C" {
#endif

// Stands for a time that cannot be known.
#define CLGL_UNKNOWN_TIME UINT64_MAX

// Each time is the mean for one frame, by the devices' clocks. When all four parts are known, they
// add up to the frame, but for rounding. A part includes any time that its device waits for the
// program's commands. A frame with an unknown part is left out, unless most frames have one.
typedef struct clgl_times {
    uint64_t frames;   // how many frames have finished
    uint64_t frame_ns; // from clgl_begin_timing to clgl_end_timing
    uint64_t gl_ns;    // the program's own GL work

    // What CL does between an acquire and its release, or in a ring's fill. On the inline device,
    // that includes any GL commands in between.
    uint64_t kernel_ns;
    uint64_t copy_ns; // the copies and conversions that hand-offs make

    // The rest of the hand-offs, when neither side works. A GPU cannot tell that from a kernel that
    // was enqueued before the acquire and holds it up, so enqueue kernels after the acquire.
    // It cannot be known for a ring, except on the inline device.
    uint64_t switch_ns;

    const char *reason; // why a time is CLGL_UNKNOWN_TIME, or NULL if none is; a static string
    uint64_t reserved[4];
} clgl_times;

// These go round a frame, or round any part of one. Each gives CLGL_ERROR_OUT_OF_TURN if it is
// called twice in a row. A frame is left out while about a hundred are still under way.
// Thread: GL. Never wait for GL or CL, except that the first call builds a kernel.
CLGL_API clgl_status clgl_begin_timing(clgl_bridge *bridge);
CLGL_API clgl_status clgl_end_timing(clgl_bridge *bridge);

// Gives the means over the frames that have finished since it last gave any. If there are none, it
// gives CLGL_NOT_READY. Call it every frame, or less often for steadier figures.
// Thread: GL. Never waits for GL or CL. `times` is zeroed for any other status than CLGL_OK.
CLGL_API clgl_status clgl_take_times(clgl_bridge *bridge, clgl_times *times);

#ifdef __cplusplus
}
#endif

#endif
