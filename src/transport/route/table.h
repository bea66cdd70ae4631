// The routes, and the order in which they are tried.
#ifndef CLGL_TRANSPORT_ROUTE_TABLE_H
#define CLGL_TRANSPORT_ROUTE_TABLE_H

#include "transport/route/route.h"

extern const struct route *const clgli_routes[ROUTE_COUNT];
// The fastest first, ending in AUTO.
extern const clgl_route clgli_route_order[ROUTE_COUNT];

static inline bool route_has_sync(clgl_route route, clgl_sync sync)
{
    return clgli_routes[route]->syncs & 1U << sync;
}

#endif
