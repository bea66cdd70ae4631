// clgl's plain hand-off, on any route and sync, with a readback if the run has one.
#include "frame.h"
#include "methods.h"

#include <stdlib.h>

enum {
    READBACK_DEPTH = 8,
    READBACK_BYTES = 4096
};

struct library {
    clgl_bridge *bridge;
    clgl_use *uses;
    clgl_readback *readback;
    uint64_t requested, taken;
    struct {
        size_t first;
        struct affine steps;
    } expected[READBACK_DEPTH];
};

clgl_object_desc library_object_desc(const struct run *run)
{
    if (!run_is_texture(run))
        return (clgl_object_desc){.kind = CLGL_BUFFER, .size = run->bytes};
    return (clgl_object_desc){.kind = CLGL_TEXTURE,
                              .format = run_format(run)->gl,
                              .width = (uint32_t)run_dim(run, DIM_WIDTH),
                              .height = (uint32_t)run_dim(run, DIM_HEIGHT)};
}

bool library_adopt(struct run *run, size_t index, const clgl_object *object)
{
    clgl_route route = clgl_object_route(object);
    clgl_route wanted = run->method->on_inline ? CLGL_ROUTE_NATIVE : run->method->route;
    if (wanted && route != wanted) {
        const char *reason = clgl_object_reason(object, wanted);
        return run_fail(run, "%s", reason ? reason : "the object took another route");
    }
    if (!wanted && index == 0)
        snprintf(run->name, sizeof run->name, "%s/%s", clgl_route_name(route),
                 clgl_sync_name(clgl_object_sync(object, CLGL_TO_CL)));
    run->gl[index] = clgl_gl_name(object);
    run->mem[index] = clgl_mem(object);
    return true;
}

static bool add_object(struct run *run, size_t index)
{
    struct library *library = run->state;
    clgl_use *use = &library->uses[index];
    clgl_object_desc desc = library_object_desc(run);
    if (run->owns_gl)
        desc = (clgl_object_desc){.kind = desc.kind,
                                  .gl_name = run->gl[index],
                                  .target = run_is_texture(run) ? GL_TEXTURE_2D : 0};
    use->access =
        run_is_texture(run) && !run_dim(run, DIM_ACCESS) ? CLGL_OVERWRITE : CLGL_READ_WRITE;
    return run_clgl(run, clgl_create_object(library->bridge, &desc, &use->object)) &&
           library_adopt(run, index, use->object) &&
           (run->owns_gl || run_is_texture(run) || pattern_fill(run, pattern_place(run, index)));
}

// They have changed hands once, as a scene's would have.
static bool add_idle_objects(struct run *run)
{
    struct library *library = run->state;
    const size_t count = run_dim(run, DIM_IDLE);
    clgl_use *idle = library->uses + run->count;
    for (size_t i = 0; i < count; i++)
        if (!run_clgl(run, clgl_create_buffer(library->bridge, run->bytes, NULL, &idle[i].object)))
            return false;
    return run_clgl(run, clgl_acquire(library->bridge, idle, count)) &&
           run_clgl(run, clgl_release(library->bridge, idle, count));
}

static bool library_open(struct run *run)
{
    struct library *library = run->state = cli_alloc(1, sizeof *library);
    library->uses = cli_alloc(run->count + run_dim(run, DIM_IDLE), sizeof *library->uses);
    library->bridge =
        run->method->on_inline && !run_fits_a_shader(run) ? NULL : run_use_bridge(run, 0);
    bool good = library->bridge &&
                (run_dim(run, DIM_STORAGE) ? frame_open_with_objects(run) : frame_open(run));
    for (size_t i = 0; i < run->count && good; i++)
        good = add_object(run, i);
    good = good && add_idle_objects(run);
    if (good && run_dim(run, DIM_READBACK))
        good = run_clgl(run, clgl_create_readback(library->bridge, READBACK_BYTES, READBACK_DEPTH,
                                                  &library->readback));
    return good;
}

static size_t readback_size(const struct run *run)
{
    return run->bytes < READBACK_BYTES ? run->bytes : READBACK_BYTES;
}

// Takes and checks what has arrived, and waits until at most `may_remain` are outstanding.
static bool take_results(struct run *run, uint64_t may_remain)
{
    struct library *library = run->state;
    while (library->taken < library->requested) {
        bool wait = library->requested - library->taken > may_remain;
        clgl_readback_result result;
        clgl_status status =
            clgl_readback_take(library->readback, wait ? CLGL_FOREVER : 0, &result);
        if (status == CLGL_NOT_READY && !wait)
            break;
        if (!run_clgl(run, status))
            return false;
        if (result.frame != library->taken || result.size != readback_size(run))
            return run_fail(run, "wrong output: a readback came with the wrong frame or size");
        size_t slot = library->taken++ % READBACK_DEPTH;
        if (!pattern_compare(run, result.data, result.size / 4, library->expected[slot].first,
                             library->expected[slot].steps))
            return false;
    }
    return true;
}

static bool read_back(struct run *run, uint64_t side)
{
    struct library *library = run->state;
    if (run_dim(run, DIM_READBACK) != side)
        return true;
    if (!take_results(run, READBACK_DEPTH - 1))
        return false;
    size_t slot = library->requested % READBACK_DEPTH;
    library->expected[slot].first = pattern_place(run, run->current).first;
    library->expected[slot].steps = run->steps[run->current];
    clgl_status status =
        clgl_readback_request(library->readback, library->uses[run->current].object, 0,
                              readback_size(run), library->requested);
    library->requested += status == CLGL_OK;
    return run_clgl(run, status);
}

static bool library_acquire(struct run *run)
{
    struct library *library = run->state;
    return read_back(run, READBACK_GL) &&
           run_clgl(run, clgl_acquire(library->bridge, library->uses, run->count));
}

static bool library_release(struct run *run)
{
    struct library *library = run->state;
    return read_back(run, READBACK_CL) &&
           run_clgl(run, clgl_release(library->bridge, library->uses, run->count));
}

static bool library_drain(struct run *run)
{
    return take_results(run, 0);
}

static void library_close(struct run *run)
{
    struct library *library = run->state;
    clgl_destroy_readback(library->readback);
    for (size_t i = 0; i < run->count + run_dim(run, DIM_IDLE); i++)
        clgl_destroy_object(library->uses[i].object);
    free(library->uses);
}

const struct method_ops library_ops = {
    .open = library_open,
    .round = frame_round,
    .acquire = library_acquire,
    .launch = frame_launch_cl,
    .release = library_release,
    .drain = library_drain,
    .check = frame_check,
    .close = library_close,
};
