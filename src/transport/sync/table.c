#include "transport/sync/table.h"

extern const struct sync clgli_sync_semaphore, clgli_sync_event, clgli_sync_implicit,
    clgli_sync_finish;

const struct sync *const clgli_syncs[SYNC_COUNT] = {
    [CLGL_SYNC_SEMAPHORE] = &clgli_sync_semaphore,
    [CLGL_SYNC_EVENT] = &clgli_sync_event,
    [CLGL_SYNC_IMPLICIT] = &clgli_sync_implicit,
    [CLGL_SYNC_FINISH] = &clgli_sync_finish,
};

const clgl_sync clgli_sync_order[SYNC_COUNT] = {CLGL_SYNC_SEMAPHORE, CLGL_SYNC_EVENT,
                                                CLGL_SYNC_IMPLICIT, CLGL_SYNC_FINISH};

const char *clgl_sync_name(clgl_sync sync)
{
    if (sync == CLGL_SYNC_AUTO)
        return "auto";
    return (unsigned)sync < SYNC_COUNT ? clgli_syncs[sync]->name : NULL;
}
