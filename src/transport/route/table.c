#include "transport/route/table.h"

extern const struct route clgli_route_external, clgli_route_native, clgli_route_mapped,
    clgli_route_copy;

const struct route *const clgli_routes[ROUTE_COUNT] = {
    [CLGL_ROUTE_EXTERNAL] = &clgli_route_external,
    [CLGL_ROUTE_NATIVE] = &clgli_route_native,
    [CLGL_ROUTE_MAPPED] = &clgli_route_mapped,
    [CLGL_ROUTE_COPY] = &clgli_route_copy,
};

const clgl_route clgli_route_order[ROUTE_COUNT] = {CLGL_ROUTE_EXTERNAL, CLGL_ROUTE_NATIVE,
                                                   CLGL_ROUTE_MAPPED, CLGL_ROUTE_COPY};

const char *clgl_route_name(clgl_route route)
{
    if (route == CLGL_ROUTE_AUTO)
        return "auto";
    return (unsigned)route < ROUTE_COUNT ? clgli_routes[route]->name : NULL;
}
