#include "transport/sync/sync.h"

const struct sync *const clgli_syncs[SYNC_COUNT] = {
    [CLGL_SYNC_SEMAPHORE] = &clgli_sync_semaphore,
    [CLGL_SYNC_EVENT] = &clgli_sync_event,
    [CLGL_SYNC_IMPLICIT] = &clgli_sync_implicit,
    [CLGL_SYNC_FINISH] = &clgli_sync_finish,
};

const char *clgl_sync_name(clgl_sync sync)
{
    if (sync == CLGL_SYNC_AUTO)
        return "auto";
    return (unsigned)sync < SYNC_COUNT ? clgli_syncs[sync]->name : NULL;
}
