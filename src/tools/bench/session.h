// What all runs in a process share. There is one CL context, since a GPU switches between them.
#ifndef CLGL_BENCH_SESSION_H
#define CLGL_BENCH_SESSION_H

#include "context.h"
#include "formats.h"

#include <cJSON.h>
#include <clgl/clgl.h>

enum {
    REASON_SIZE = 512,
    SCRATCH_BYTES = 4 << 20,
    GROUP_SIZE = 256,
    TILE_SIZE = 16
};

enum kernel {
    KERNEL_STEP,
    KERNEL_LONG_STEP,
    KERNEL_COPY,
    KERNEL_PAINT, // this and the next: one for each texel_type
    KERNEL_INSPECT = KERNEL_PAINT + TEXEL_TYPE_COUNT,
    KERNEL_COUNT = KERNEL_INSPECT + TEXEL_TYPE_COUNT
};

// Each long form follows its plain one.
enum shader {
    SHADER_GL_STEP,
    SHADER_COMPUTE,
    SHADER_LONG_COMPUTE,
    SHADER_FEEDBACK,
    SHADER_LONG_FEEDBACK,
    SHADER_DRAW, // this and the rest: one for each texel_type
    SHADER_COMPUTE_DRAW = SHADER_DRAW + TEXEL_TYPE_COUNT,
    SHADER_PAINT = SHADER_COMPUTE_DRAW + TEXEL_TYPE_COUNT,
    SHADER_COUNT = SHADER_PAINT + TEXEL_TYPE_COUNT,
};

// Plain data, so that it can be sent to a worker.
struct session_desc {
    enum context_system system;
    clgl_route route; // what the user's environment forces on the default method
    clgl_sync sync;
    bool through_layer; // asks for GL sharing on the device named below, without clgl
    bool on_inline, one_thread;
    char platform[256], device[256];
};

struct bridge_entry {
    clgl_params params;
    clgl_bridge *bridge;
    char reason[REASON_SIZE];
};

struct session {
    struct session_desc desc;
    struct context *gl;
    GLuint shaders[SHADER_COUNT], vertex_array;
    size_t gl_piece;   // the most bytes that one dispatch can cover
    uint32_t *scratch; // SCRATCH_BYTES

    cl_device_id device; // NULL, like all that follows, if `no_cl` has a reason
    cl_context context;
    cl_command_queue queue; // for the baselines
    cl_kernel kernels[KERNEL_COUNT];
    char no_cl[REASON_SIZE];
    char no_sharing[REASON_SIZE]; // empty if cl_khr_gl_sharing's calls are safe to make
    double laps_per_us;           // of the long kernel; 0 until it has been timed
    // With `on_inline`, the process's first clgl_create and a build from the cache; otherwise NaN.
    double create_us, build_us;

    struct bridge_entry *bridges;
    size_t bridge_count;
    struct cuda *cuda;
    struct comparison *comparison; // what the open runs of the case `kernels` share
};

// Fails only for want of GL. Call session_close in either case.
bool session_open(struct session *session, const struct session_desc *desc,
                  char reason[REASON_SIZE]);
void session_close(struct session *session);

// A bridge on the session's CL context, made at the first request. NULL sets `*reason`.
clgl_bridge *session_bridge(struct session *session, clgl_route route, clgl_sync sync,
                            uint32_t flags, const char **reason);

// Whether both sides run on a GPU.
bool session_has_gpu(const struct session *session);

// Compiled at the first request. 0 leaves the log in `reason`.
GLuint session_shader(struct session *session, enum shader shader, char reason[REASON_SIZE]);

#endif
