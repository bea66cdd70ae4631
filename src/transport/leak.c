#include "transport/leak.h"

#include "base/log.h"

static const size_t limit = 256 * MIB;
static atomic_size_t lost;

void clgli_leak_list(size_t length)
{
    // With what malloc adds to a block.
    const size_t size = max_size(32, round_up((length + 1) * sizeof(void *), 16));
    if (atomic_load(&lost) >= limit)
        return;
    const size_t before = atomic_fetch_add(&lost, size);
    if (before < limit && before + size >= limit)
        WARN("the CL driver has leaked %zu MiB in hand-offs, so they now use finish, unless a sync "
             "is forced",
             limit / MIB);
}

bool clgli_leak_must_end(const struct transport *transport)
{
    return !transport->sync_is_forced && atomic_load(&lost) >= limit;
}

clgl_sync clgli_leak_sync(const struct transport *transport, clgl_sync chosen)
{
    return chosen == CLGL_SYNC_SEMAPHORE && transport->cl->quirks.leaks_semaphore_lists &&
                   clgli_leak_must_end(transport)
               ? CLGL_SYNC_FINISH
               : chosen;
}
