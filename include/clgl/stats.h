// What the application's own frames cost. For a timeline, set CLGL_TRACE=FILE and open the file
// in Perfetto.
#ifndef CLGL_STATS_H
#define CLGL_STATS_H

#include <clgl/base.h>

#ifdef __cplusplus
extern "C" {
#endif

// Totals over hand-offs, ring calls and readbacks. Setting up is not counted.
typedef struct clgl_stats {
    uint64_t acquires;          // hand-offs to CL: a list counts once, as does a ring's slot
    uint64_t releases;          // hand-offs to GL, likewise
    uint64_t host_copy_bytes;   // copied by clgl through host memory: `copy`, and readback
    uint64_t device_copy_bytes; // copied by clgl on the GPU, for objects not shared in place
    uint64_t host_waits;        // times that clgl made the calling thread wait for GL or CL
    uint64_t host_wait_ns;      // how long
    uint64_t handoff_ns;        // time in hand-offs, with those waits and any inside the drivers
    // Texels that the host had to convert, in bytes of the CL format. Each such conversion also
    // counts as a wait. Since 1.2.
    uint64_t host_converted_bytes;
    uint64_t reserved[8];
} clgl_stats;

// Gives the totals since the bridge was created, or since the last reset.
// Thread: any. Never blocks. `stats` is zeroed on failure.
CLGL_API clgl_status clgl_get_stats(const clgl_bridge *bridge, clgl_stats *stats);

// Sets the totals to zero. NULL is ignored.
// Thread: any. Never blocks.
CLGL_API void clgl_reset_stats(clgl_bridge *bridge);

#ifdef __cplusplus
}
#endif

#endif
