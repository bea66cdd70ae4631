#include "transport/timeline.h"

void clgli_doubt(struct doubts *doubts, unsigned parts, const char *reason)
{
    for (size_t part = 0; part < PART_COUNT; part++)
        if ((parts & 1U << part) && !doubts->reasons[part])
            doubts->reasons[part] = reason;
}

void clgli_sums_add(struct frame_sums *sums, enum sharing sharing,
                    const uint64_t spent[ACTIVITY_COUNT], struct doubts doubts)
{
    const uint64_t beside = spent[ACTIVITY_BESIDE], wait = spent[ACTIVITY_WAIT];
    const uint64_t kernels = sharing == SHARING_CONTEXT ? beside : spent[ACTIVITY_KERNELS];
    const uint64_t in_cl = kernels + spent[ACTIVITY_CL_COPY];
    // Time in which both sides work counts as CL's.
    const uint64_t both = sharing == SHARING_GPU ? 0 : beside < in_cl ? beside : in_cl;
    if (in_cl - both > wait)
        clgli_doubt(&doubts, 1U << PART_SWITCH,
                    "GL went on while the kernels ran, which hides the switch; issue no GL "
                    "commands between the acquire and the release");

    const uint64_t parts[PART_COUNT] = {
        [PART_FRAME] = spent[ACTIVITY_GL] + beside + wait + spent[ACTIVITY_GL_COPY],
        [PART_GL] = spent[ACTIVITY_GL] + beside - both,
        [PART_KERNELS] = kernels,
        [PART_COPIES] = spent[ACTIVITY_GL_COPY] + spent[ACTIVITY_CL_COPY],
        [PART_SWITCH] = wait - (in_cl - both),
    };
    bool whole = true;
    sums->frames++;
    for (size_t part = 0; part < PART_COUNT; part++) {
        if (doubts.reasons[part]) {
            sums->doubts.reasons[part] = doubts.reasons[part];
            whole = false;
        } else {
            sums->known[part]++;
            sums->nanoseconds[part] += parts[part];
        }
    }
    sums->whole_frames += whole;
    for (size_t part = 0; whole && part < PART_COUNT; part++)
        sums->of_whole_frames[part] += parts[part];
}

static bool is_enough(const struct frame_sums *sums, uint64_t frames)
{
    return frames && 2 * frames >= sums->frames;
}

clgl_times clgli_sums_mean(const struct frame_sums *sums)
{
    assert(sums->frames);
    clgl_times times = {.frames = sums->frames};
    uint64_t *const fields[PART_COUNT] = {
        [PART_FRAME] = &times.frame_ns,    [PART_GL] = &times.gl_ns,
        [PART_KERNELS] = &times.kernel_ns, [PART_COPIES] = &times.copy_ns,
        [PART_SWITCH] = &times.switch_ns,
    };
    for (size_t part = 0; part < PART_COUNT; part++) {
        if (is_enough(sums, sums->whole_frames)) {
            *fields[part] = sums->of_whole_frames[part] / sums->whole_frames;
        } else if (is_enough(sums, sums->known[part])) {
            *fields[part] = sums->nanoseconds[part] / sums->known[part];
        } else {
            *fields[part] = CLGL_UNKNOWN_TIME;
            times.reason = times.reason ? times.reason : sums->doubts.reasons[part];
        }
    }
    return times;
}
