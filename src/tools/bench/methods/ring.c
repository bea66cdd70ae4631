// clgl's ring, kept full: a round fills one slot and draws the oldest.
#include "frame.h"
#include "methods.h"
#include "picture.h"

struct ring {
    clgl_ring *ring;
};

// What is done to the current slot while one side has it.
typedef bool (*slot_work)(struct run *run);

static bool enter(struct run *run, const clgl_slot *slot, slot_work work)
{
    run->current = slot->index;
    return (run->gl[slot->index] || library_adopt(run, slot->index, slot->object)) &&
           (!work || work(run));
}

static bool fill(struct run *run, slot_work work)
{
    struct ring *state = run->state;
    clgl_slot slot;
    return run_clgl(run, clgl_ring_begin_fill(state->ring, 0, &slot)) && enter(run, &slot, work) &&
           run_clgl(run, clgl_ring_end_fill(state->ring));
}

static bool draw(struct run *run, slot_work work)
{
    struct ring *state = run->state;
    clgl_slot slot;
    return run_clgl(run, clgl_ring_begin_draw(state->ring, 0, &slot)) && enter(run, &slot, work) &&
           run_clgl(run, clgl_ring_end_draw(state->ring));
}

static bool gl_work(struct run *run)
{
    frame_gl_work(run);
    return true;
}

static bool write_pattern(struct run *run)
{
    return pattern_fill(run, pattern_place(run, run->current));
}

static bool check_pattern(struct run *run)
{
    return pattern_check(run, pattern_place(run, run->current), run->steps[run->current]);
}

// GL may touch a slot only while it draws it, so this goes once round with no kernel.
static bool visit_slots(struct run *run, slot_work work)
{
    bool good = true;
    for (size_t i = 0; i < run->count && good; i++)
        good = fill(run, NULL) && draw(run, work);
    return good;
}

static bool ring_open(struct run *run)
{
    struct ring *state = run->state = cli_alloc(1, sizeof *state);
    clgl_bridge *bridge = run_use_bridge(run, 0);
    clgl_ring_desc desc = {.object = library_object_desc(run),
                           .depth = (uint32_t)run->count,
                           .access = run_is_texture(run) ? CLGL_OVERWRITE : CLGL_READ_WRITE};
    bool good = bridge && frame_open(run) &&
                run_clgl(run, clgl_create_ring(bridge, &desc, &state->ring)) &&
                (run_is_texture(run) || visit_slots(run, write_pattern));
    for (size_t i = 1; i < run->count && good; i++)
        good = fill(run, frame_kernels);
    return good;
}

static bool ring_round(struct run *run)
{
    bool good = true;
    for (uint64_t h = 0; h < run_dim(run, DIM_HANDOFFS) && good; h++)
        good = fill(run, frame_kernels) && draw(run, gl_work);
    return good;
}

static bool ring_check(struct run *run)
{
    return run_is_texture(run) ? picture_check(run) : visit_slots(run, check_pattern);
}

static void ring_close(struct run *run)
{
    struct ring *state = run->state;
    clgl_destroy_ring(state->ring);
}

const struct method_ops ring_ops = {
    .open = ring_open,
    .round = ring_round,
    .launch = frame_launch_cl,
    .check = ring_check,
    .close = ring_close,
};
