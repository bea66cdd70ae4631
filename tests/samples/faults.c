// Linked into a sample with --wrap, this makes one mistake in frame 2 that --verify must catch.
// FAULT=step leaves out one kernel or dispatch. FAULT=sync lets GL see the frame before, as it
// would if it did not wait for CL. FAULT=resize is no mistake: it changes the size of the picture.
#include "harness.h"

#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
__typeof__(launch) __real_launch, __wrap_launch;
__typeof__(dispatch) __real_dispatch, __wrap_dispatch;
__typeof__(clgl_acquire) __real_clgl_acquire, __wrap_clgl_acquire;
__typeof__(clgl_release) __real_clgl_release, __wrap_clgl_release;
__typeof__(clgl_ring_begin_draw) __real_clgl_ring_begin_draw, __wrap_clgl_ring_begin_draw;

static bool release_is_late;

static bool strikes(const char *fault)
{
    static bool struck;
    const char *chosen = getenv("FAULT");
    if (struck || app.frame != 2 || !chosen || strcmp(chosen, fault) != 0)
        return false;
    struck = true;
    return true;
}

static bool loses_step(void)
{
    if (strikes("resize")) {
        app.width += 301;
        app.height -= 21;
    }
    return strikes("step");
}

void __wrap_launch(struct program *program, size_t width, size_t height,
                   const struct argument *arguments, size_t count)
{
    if (!loses_step())
        __real_launch(program, width, height, arguments, count);
}

void __wrap_dispatch(const struct program *program, size_t width, size_t height)
{
    if (!loses_step())
        __real_dispatch(program, width, height);
}

// On the `copy` route, GL keeps the old contents until the release.
clgl_status __wrap_clgl_release(clgl_bridge *bridge, const clgl_use *uses, size_t count)
{
    release_is_late = strikes("sync");
    return release_is_late ? CLGL_OK : __real_clgl_release(bridge, uses, count);
}

clgl_status __wrap_clgl_acquire(clgl_bridge *bridge, const clgl_use *uses, size_t count)
{
    if (release_is_late)
        check(__real_clgl_release(bridge, uses, count));
    return __real_clgl_acquire(bridge, uses, count);
}

clgl_status __wrap_clgl_ring_begin_draw(clgl_ring *ring, uint64_t timeout_ns, clgl_slot *slot)
{
    static void *before;
    clgl_status status = __real_clgl_ring_begin_draw(ring, timeout_ns, slot);
    if (status != CLGL_OK || app.frame > 2)
        return status;
    if (before && strikes("sync"))
        write_buffer(clgl_gl_name(slot->object), clgl_size(slot->object), before);
    free(before);
    before = read_buffer(clgl_gl_name(slot->object), clgl_size(slot->object));
    return status;
}
// NOLINTEND(bugprone-reserved-identifier)
