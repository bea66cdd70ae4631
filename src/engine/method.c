#include "engine/method.h"

#include "base/log.h"
#include "engine/probe.h"
#include "transport/route/table.h"
#include "transport/sync/table.h"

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

const char *clgli_method_keep_cause(struct methods *methods)
{
    const char *cause = clgli_cause();
    size_t count = 0;
    for (const struct reason *reason = methods->reasons; reason; reason = reason->next, count++)
        if (strcmp(reason->text, cause) == 0)
            return reason->text;

    const size_t size = strlen(cause) + 1;
    struct reason *reason = count < MAX_REASONS ? malloc(sizeof *reason + size) : NULL;
    if (!reason)
        return "it failed, and there was no room to keep the cause";
    memcpy(reason->text, cause, size);
    reason->next = methods->reasons;
    methods->reasons = reason;
    return reason->text;
}

// A failed call may be a passing fault, such as a lack of memory, and gets another try.
static bool is_final(clgl_status status)
{
    return status == CLGL_OK || status == CLGL_ERROR_UNAVAILABLE;
}

static const char *judge(struct methods *methods, struct verdict *verdict, clgl_status status)
{
    verdict->known = is_final(status) || ++verdict->faults == MAX_FAULTS;
    verdict->out_of_memory = status == CLGL_ERROR_OUT_OF_MEMORY;
    verdict->reason = status == CLGL_OK ? NULL : clgli_method_keep_cause(methods);
    return verdict->reason;
}

static const char *try_route(struct methods *methods, clgl_route id)
{
    const struct route *route = clgli_routes[id];
    struct verdict *verdict = &methods->routes[id];
    if (verdict->known)
        return verdict->reason;
    clgl_status status = route->open ? route->open(methods->transport) : CLGL_OK;
    if (status == CLGL_OK)
        status = clgli_probe(methods->transport, id, both_finish, NULL);
    if (judge(methods, verdict, status) && methods->transport->route_state[id])
        route->close(methods->transport, methods->transport->gl);
    return verdict->reason;
}

// For a route that works.
static const char *try_sync(struct methods *methods, clgl_route route, clgl_sync sync,
                            clgl_direction direction)
{
    struct verdict *verdict = &methods->syncs[route][sync][direction];
    if (verdict->known || sync == CLGL_SYNC_FINISH)
        return verdict->reason;
    clgl_sync pair[DIRECTIONS] = {CLGL_SYNC_FINISH, CLGL_SYNC_FINISH};
    pair[direction] = sync;
    clgl_status status = clgli_syncs[sync]->open(methods->transport, direction);
    if (status == CLGL_OK)
        status = clgli_probe(methods->transport, route, pair, NULL);
    if (judge(methods, verdict, status))
        LOG("passed over %s/%s from %s: %s", clgl_route_name(route), clgl_sync_name(sync),
            direction_names[direction], verdict->reason);
    return verdict->reason;
}

const char *clgli_method_try(struct methods *methods, clgl_route route, clgl_sync first,
                             clgl_sync sync[DIRECTIONS])
{
    assert(clgli_is_locked(methods->transport->lock));
    if (first && !route_has_sync(route, first)) {
        clgli_set_cause("the %s route has no %s sync", clgl_route_name(route),
                        clgl_sync_name(first));
        return clgli_method_keep_cause(methods);
    }
    const char *reason = try_route(methods, route);
    if (reason)
        return reason;

    // One context keeps its own order, so there `event` would only add a fence.
    const clgl_sync start =
        !first && methods->transport->cl->is_inline ? CLGL_SYNC_IMPLICIT : first;
    for (clgl_direction direction = 0; direction < (clgl_direction)DIRECTIONS; direction++) {
        const clgl_sync *next = clgli_sync_order;
        while (start && *next != start)
            next++;
        while (!route_has_sync(route, *next) || try_sync(methods, route, *next, direction))
            next++;
        sync[direction] = *next;
    }
    if (first && sync[CLGL_TO_CL] != first && sync[CLGL_TO_GL] != first)
        return try_sync(methods, route, first, CLGL_TO_CL);
    return NULL;
}

// Any other route is passed over, whatever the cause. After `copy` there is none to go on to.
clgl_status clgli_method_status(const struct methods *methods, clgl_route route, const char *reason)
{
    const struct verdict *verdict = &methods->routes[route];
    return route == CLGL_ROUTE_COPY && verdict->out_of_memory && reason == verdict->reason
               ? CLGL_ERROR_OUT_OF_MEMORY
               : CLGL_ERROR_UNAVAILABLE;
}

const char *clgli_method_try_format(struct methods *methods, clgl_route route,
                                    const struct shape *shape)
{
    const bool volume = shape->target == GL_TEXTURE_3D;
    for (const struct format_verdict *at = methods->formats; at; at = at->next)
        if (at->route == route && at->format == shape->format && at->volume == volume)
            return at->reason;

    const clgl_status status = clgli_probe(methods->transport, route, both_finish, shape);
    const char *reason = status == CLGL_OK ? NULL : clgli_method_keep_cause(methods);
    struct format_verdict *verdict = is_final(status) ? malloc(sizeof *verdict) : NULL;
    if (verdict) {
        *verdict = (struct format_verdict){methods->formats, route, shape->format, volume, reason};
        methods->formats = verdict;
    }
    return reason;
}

bool clgli_method_follows(struct methods *methods, clgl_kind kind)
{
    struct verdict *verdict = &methods->new_storage[kind];
    // The probe would leave a GL error.
    if ((kind == CLGL_TEXTURE && methods->transport->cl->quirks.refuses_tex_image) ||
        try_route(methods, CLGL_ROUTE_NATIVE))
        return false;
    if (!verdict->known &&
        judge(methods, verdict, clgli_probe_new_storage(methods->transport, kind)))
        LOG("native copies mutable %s, as it misses their new storage: %s",
            kind == CLGL_TEXTURE ? "textures" : "renderbuffers", verdict->reason);
    return !verdict->reason;
}

clgl_status clgli_method_choose(struct methods *methods, const char *unforce)
{
    const clgl_route forced = methods->forced_route;
    const clgl_sync sync = methods->forced_sync;
    const char *objection = NULL;
    for (const clgl_route *next = clgli_route_order; *next; next++) {
        const clgl_route route = *next;
        const char *reason = forced && route != forced
                                 ? "another route is forced"
                                 : clgli_method_try(methods, route, sync, methods->sync);
        if (!reason) {
            methods->route = route;
            LOG("using %s, with %s from GL to CL and %s back%s", clgl_route_name(route),
                clgl_sync_name(methods->sync[CLGL_TO_CL]),
                clgl_sync_name(methods->sync[CLGL_TO_GL]), forced || sync ? " (forced)" : "");
            return CLGL_OK;
        }
        LOG("passed over %s: %s", clgl_route_name(route), reason);
        if (forced ? route == forced : !sync || route_has_sync(route, sync))
            objection = reason;
        if (route == forced)
            break;
    }
    if (clgli_method_status(methods, CLGL_ROUTE_COPY, objection) == CLGL_ERROR_OUT_OF_MEMORY)
        return FAIL(CLGL_ERROR_OUT_OF_MEMORY,
                    "there is too little memory to try copy on %s: %s; free some and try again",
                    methods->transport->cl->name, objection);
    if (!forced && !sync)
        return FAIL(CLGL_ERROR_UNAVAILABLE,
                    "no route works on %s, not even copy: %s; try another device with CLGL_DEVICE",
                    methods->transport->cl->name, objection);
    return FAIL(CLGL_ERROR_UNAVAILABLE, "%s/%s is forced, but %s; %s, and see clgl-info",
                clgl_route_name(forced), clgl_sync_name(sync), objection, unforce);
}

void clgli_method_close(struct methods *methods)
{
    while (methods->formats) {
        struct format_verdict *verdict = methods->formats;
        methods->formats = verdict->next;
        free(verdict);
    }
    while (methods->reasons) {
        struct reason *reason = methods->reasons;
        methods->reasons = reason->next;
        free(reason);
    }
}
