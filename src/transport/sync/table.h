// The syncs, and the order in which they are tried.
#ifndef CLGL_TRANSPORT_SYNC_TABLE_H
#define CLGL_TRANSPORT_SYNC_TABLE_H

#include "transport/sync/sync.h"

extern const struct sync *const clgli_syncs[SYNC_COUNT];
// The fastest first, ending in `finish`, which can stand in for any other, and AUTO.
extern const clgl_sync clgli_sync_order[SYNC_COUNT];

#endif
