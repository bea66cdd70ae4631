// Moves a box of bytes between any two of host memory, a buffer and an image. All goes by GL's
// copies, which reach immutable buffers too, and which conditional rendering leaves alone.
#ifndef CLGL_INLINE_MOVE_H
#define CLGL_INLINE_MOVE_H

#include "inline/memory.h"
#include "inline/queue.h"

enum {
    MAX_PATTERN = 128,
};

// With neither `mem` nor `host`, it is the pattern over and over.
struct place {
    cl_mem mem;
    uint8_t *host;
    struct rows rows; // in the host's memory or a buffer
    size_t origin[3]; // in an image, in texels
};

struct move {
    struct place from, to;
    size_t box[3];
    uint8_t pattern[MAX_PATTERN];
    size_t pattern_size;
    GLuint staging; // on the way to the host
    void *memory;   // to free at the end
};

cl_int move_issue(cl_context context, const struct gl *gl, struct move *move);

// An empty box makes a command that only takes its turn.
cl_int enqueue_move(cl_command_queue queue, cl_command_type type, const struct move *move,
                    bool blocking, struct wait_list list);

#endif
