// Which routes and syncs work on this bridge. Each is tried when first needed.
#include "base/log.h"
#include "transport/route/route.h"
#include "transport/sync/sync.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_REASONS = 256,
    MAX_FAULTS = 3,
};

struct reason {
    struct reason *next;
    char text[];
};

struct format_verdict {
    struct format_verdict *next;
    clgl_route route;
    const struct format *format;
    bool volume;
    const char *reason;
};

static const clgl_sync both_finish[DIRECTIONS] = {CLGL_SYNC_FINISH, CLGL_SYNC_FINISH};
static const char *const direction_names[DIRECTIONS] = {"GL to CL", "CL to GL"};

const char *clgli_keep_cause(clgl_bridge *bridge)
{
    const char *cause = clgli_cause();
    size_t count = 0;
    for (const struct reason *reason = bridge->reasons; reason; reason = reason->next, count++)
        if (strcmp(reason->text, cause) == 0)
            return reason->text;

    const size_t size = strlen(cause) + 1;
    struct reason *reason = count < MAX_REASONS ? malloc(sizeof *reason + size) : NULL;
    if (!reason)
        return "it failed, and there was no room to keep the cause";
    memcpy(reason->text, cause, size);
    reason->next = bridge->reasons;
    bridge->reasons = reason;
    return reason->text;
}

bool clgli_route_has_sync(clgl_route route, clgl_sync sync)
{
    return clgli_routes[route]->syncs & 1U << sync;
}

// A failed call may be a passing fault, such as a lack of memory, and gets another try.
static bool is_final(clgl_status status)
{
    return status == CLGL_OK || status == CLGL_ERROR_UNAVAILABLE;
}

static const char *judge(clgl_bridge *bridge, struct verdict *verdict, clgl_status status)
{
    verdict->known = is_final(status) || ++verdict->faults == MAX_FAULTS;
    verdict->out_of_memory = status == CLGL_ERROR_OUT_OF_MEMORY;
    verdict->reason = status == CLGL_OK ? NULL : clgli_keep_cause(bridge);
    return verdict->reason;
}

static const char *try_route(clgl_bridge *bridge, clgl_route id)
{
    const struct route *route = clgli_routes[id];
    struct verdict *verdict = &bridge->methods[id].route;
    if (verdict->known)
        return verdict->reason;
    clgl_status status = route->open ? route->open(bridge) : CLGL_OK;
    if (status == CLGL_OK)
        status = clgli_probe(bridge, id, both_finish, NULL);
    if (judge(bridge, verdict, status) && route->close)
        route->close(bridge, &bridge->gl);
    return verdict->reason;
}

// For a route that works.
static const char *try_sync(clgl_bridge *bridge, clgl_route route, clgl_sync sync,
                            clgl_direction direction)
{
    struct verdict *verdict = &bridge->methods[route].syncs[sync][direction];
    if (verdict->known || sync == CLGL_SYNC_FINISH)
        return verdict->reason;
    clgl_sync pair[DIRECTIONS] = {CLGL_SYNC_FINISH, CLGL_SYNC_FINISH};
    pair[direction] = sync;
    clgl_status status = clgli_syncs[sync]->open(bridge, direction);
    if (status == CLGL_OK)
        status = clgli_probe(bridge, route, pair, NULL);
    if (judge(bridge, verdict, status))
        LOG("passed over %s/%s from %s: %s", clgl_route_name(route), clgl_sync_name(sync),
            direction_names[direction], verdict->reason);
    return verdict->reason;
}

const char *clgli_method_try(clgl_bridge *bridge, clgl_route route, clgl_sync first,
                             clgl_sync sync[DIRECTIONS])
{
    if (first && !clgli_route_has_sync(route, first)) {
        clgli_set_cause("the %s route has no %s sync", clgl_route_name(route),
                        clgl_sync_name(first));
        return clgli_keep_cause(bridge);
    }
    const char *reason = try_route(bridge, route);
    if (reason)
        return reason;

    for (clgl_direction direction = 0; direction < (clgl_direction)DIRECTIONS; direction++) {
        clgl_sync next = first ? first : CLGL_SYNC_SEMAPHORE;
        while (!clgli_route_has_sync(route, next) || try_sync(bridge, route, next, direction))
            next++;
        sync[direction] = next;
    }
    if (first && sync[CLGL_TO_CL] != first && sync[CLGL_TO_GL] != first)
        return try_sync(bridge, route, first, CLGL_TO_CL);
    return NULL;
}

// Any other route is passed over, whatever the cause. After `copy` there is none to go on to.
clgl_status clgli_method_status(const clgl_bridge *bridge, clgl_route route, const char *reason)
{
    const struct verdict *verdict = &bridge->methods[route].route;
    return route == CLGL_ROUTE_COPY && verdict->out_of_memory && reason == verdict->reason
               ? CLGL_ERROR_OUT_OF_MEMORY
               : CLGL_ERROR_UNAVAILABLE;
}

const char *clgli_method_try_format(clgl_bridge *bridge, clgl_route route,
                                    const struct shape *shape)
{
    const bool volume = shape->target == GL_TEXTURE_3D;
    for (const struct format_verdict *at = bridge->format_verdicts; at; at = at->next)
        if (at->route == route && at->format == shape->format && at->volume == volume)
            return at->reason;

    const clgl_status status = clgli_probe(bridge, route, both_finish, shape);
    const char *reason = status == CLGL_OK ? NULL : clgli_keep_cause(bridge);
    struct format_verdict *verdict = is_final(status) ? malloc(sizeof *verdict) : NULL;
    if (verdict) {
        *verdict =
            (struct format_verdict){bridge->format_verdicts, route, shape->format, volume, reason};
        bridge->format_verdicts = verdict;
    }
    return reason;
}

clgl_status clgli_method_choose(clgl_bridge *bridge)
{
    const clgl_route forced = bridge->forced_route;
    const clgl_sync sync = bridge->forced_sync;
    const char *objection = NULL;
    for (const clgl_route *next = clgli_route_order; *next; next++) {
        const clgl_route route = *next;
        const char *reason = forced && route != forced
                                 ? "another route is forced"
                                 : clgli_method_try(bridge, route, sync, bridge->sync);
        if (!reason) {
            bridge->route = route;
            LOG("using %s, with %s from GL to CL and %s back%s", clgl_route_name(route),
                clgl_sync_name(bridge->sync[CLGL_TO_CL]), clgl_sync_name(bridge->sync[CLGL_TO_GL]),
                forced || sync ? " (forced)" : "");
            return CLGL_OK;
        }
        LOG("passed over %s: %s", clgl_route_name(route), reason);
        if (forced ? route == forced : !sync || clgli_route_has_sync(route, sync))
            objection = reason;
        if (route == forced)
            break;
    }
    if (clgli_method_status(bridge, CLGL_ROUTE_COPY, objection) == CLGL_ERROR_OUT_OF_MEMORY)
        return FAIL(CLGL_ERROR_OUT_OF_MEMORY,
                    "there is too little memory to try copy on %s: %s; free some and try again",
                    bridge->cl.name, objection);
    if (!forced && !sync)
        return FAIL(CLGL_ERROR_UNAVAILABLE,
                    "no route works on %s, not even copy: %s; try another device with CLGL_DEVICE",
                    bridge->cl.name, objection);
    return FAIL(CLGL_ERROR_UNAVAILABLE,
                "%s/%s is forced, but %s; unset CLGL_ROUTE and CLGL_SYNC or leave them AUTO in "
                "clgl_params, and see clgl-info",
                clgl_route_name(forced), clgl_sync_name(sync), objection);
}

void clgli_method_close(clgl_bridge *bridge, const struct gl *gl)
{
    for (size_t sync = 1; sync < SYNC_COUNT; sync++)
        if (clgli_syncs[sync]->close)
            clgli_syncs[sync]->close(bridge, gl);
    for (size_t route = 1; route < ROUTE_COUNT; route++)
        if (clgli_routes[route]->close)
            clgli_routes[route]->close(bridge, gl);
    while (bridge->format_verdicts) {
        struct format_verdict *verdict = bridge->format_verdicts;
        bridge->format_verdicts = verdict->next;
        free(verdict);
    }
    while (bridge->reasons) {
        struct reason *reason = bridge->reasons;
        bridge->reasons = reason->next;
        free(reason);
    }
}

static clgl_status check_method(clgl_bridge *bridge, clgl_route route, clgl_sync sync,
                                const char **reason)
{
    TRY(clgli_check_route(route));
    TRY(clgli_check_sync(sync));
    if (route == CLGL_ROUTE_AUTO)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT, "CLGL_ROUTE_AUTO is no route to check; name one");
    TRY(clgli_bridge_require_cl(bridge));
    clgl_sync found[DIRECTIONS];
    const char *why = clgli_method_try(bridge, route, sync, found);
    if (!why)
        return CLGL_OK;
    const clgl_status status = clgli_method_status(bridge, route, why);
    if (status == CLGL_ERROR_UNAVAILABLE)
        *reason = why;
    return FAIL(status, "%s", why);
}

clgl_status clgl_check_method(clgl_bridge *bridge, clgl_route route, clgl_sync sync,
                              const char **reason)
{
    const char *found = NULL;
    clgl_status status = clgli_bridge_enter_gl(bridge);
    if (status == CLGL_OK) {
        status = check_method(bridge, route, sync, &found);
        clgli_bridge_leave(bridge);
    }
    if (reason)
        *reason = found;
    return report(__func__, status);
}

clgl_route clgl_default_route(const clgl_bridge *bridge)
{
    return bridge ? bridge->route : CLGL_ROUTE_AUTO;
}

clgl_sync clgl_default_sync(const clgl_bridge *bridge, clgl_direction direction)
{
    return bridge && (unsigned)direction < DIRECTIONS ? bridge->sync[direction] : CLGL_SYNC_AUTO;
}
