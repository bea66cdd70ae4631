#include "transport/storage.h"

#include "driver/cl/image.h"
#include "driver/cl/memory.h"
#include "driver/gl/buffer.h"
#include "driver/gl/texture.h"
#include "transport/route/table.h"

#include <stdio.h>
#include <stdlib.h>

struct label clgli_label(const struct storage *storage, uint32_t levels)
{
    static const char *const faces[] = {"face +X of ", "face -X of ", "face +Y of ",
                                        "face -Y of ", "face +Z of ", "face -Z of "};
    const struct shape *shape = &storage->shape;
    char level[40] = "";
    if (levels > 1)
        snprintf(level, sizeof level, "levels %d to %d of ", shape->level,
                 shape->level + (int)levels - 1);
    else if (shape->kind == CLGL_TEXTURE && shape->target != GL_TEXTURE_BUFFER)
        snprintf(level, sizeof level, "level %d of ", shape->level);
    struct label label;
    snprintf(label.text, sizeof label.text, "%s%sGL %s %u", level,
             is_face(shape) ? faces[shape->target - GL_TEXTURE_CUBE_MAP_POSITIVE_X] : "",
             noun(storage), storage->name);
    return label;
}

bool clgli_storage_borrows(const struct storage *storage)
{
    return storage->route && clgli_routes[storage->route]->borrows;
}

void clgli_storage_begin_gl(const struct gl *gl, const struct storage *storage)
{
    clgli_mark_written(gl, &storage->mark);
}

void clgli_storage_end_gl(const struct gl *gl, const struct storage *storage)
{
    clgli_mark_written(gl, &storage->mark);
}

clgl_status clgli_storage_make_gl(const struct gl *gl, struct storage *storage)
{
    if (storage->wrapped)
        return CLGL_OK;
    if (is_image(storage))
        return clgli_texture_create(gl, &storage->shape, 0, &storage->name);
    return clgli_buffer_create(gl, &(struct buffer_desc){.size = storage->size}, &storage->name);
}

clgl_status clgli_storage_stage_image(const struct transport *transport, struct storage *storage,
                                      struct texels *texels)
{
    TRY(clgli_storage_make_gl(transport->gl, storage));
    TRY(clgli_texels_open(transport->gl, storage->name, &storage->shape, storage->layout, texels));
    storage->converted = !texels->direct;
    storage->host_reason = texels->host_reason;
    return clgli_cl_image(transport->cl, &storage->shape, storage->layout, &storage->mem,
                          &storage->backing);
}

static clgl_status open_mark(const struct transport *transport, struct storage *storage)
{
    const struct gl *gl = transport->gl;
    const struct shape *shape = &storage->shape;
    const bool cl_writes_it =
        (storage->route == CLGL_ROUTE_EXTERNAL || storage->route == CLGL_ROUTE_NATIVE) &&
        !storage->copied_by_gl && !transport->cl->is_inline;
    if (!cl_writes_it) {
        storage->pin = is_image(storage) ? 0 : clgli_pin_buffer(gl, storage->name);
        return CLGL_OK;
    }
    if (shape->store)
        TRY(clgli_write_mark_open(gl, shape->store, &(struct shape){.size = shape->width},
                                  &storage->mark));
    else if (!is_image(storage))
        TRY(clgli_write_mark_open(gl, storage->name, shape, &storage->mark));
    storage->mark.foreign = storage->wrapped;
    return CLGL_OK;
}

clgl_status clgli_storage_share(struct transport *transport, struct storage *storage, clgl_route id)
{
    assert(clgli_is_locked(transport->lock) && transport->context && storage->size);
    const struct route *route = clgli_routes[id];
    const struct storage request = *storage;
    if (route && route->state_size) {
        storage->state = calloc(1, route->state_size);
        if (!storage->state)
            return FAIL_MEMORY();
    }
    storage->route = id;
    clgl_status status =
        route ? route->share(transport, storage) : clgli_storage_make_gl(transport->gl, storage);
    if (status == CLGL_OK)
        status = open_mark(transport, storage);
    if (status != CLGL_OK) {
        clgli_storage_discard(transport, storage);
        *storage = request;
    }
    return status;
}

void clgli_storage_stop(struct transport *transport, struct storage *storage, const struct gl *gl)
{
    assert(clgli_is_locked(transport->lock));
    const struct cl *cl = transport->cl;
    const struct route *route = clgli_routes[storage->route];
    // A driver may hang in the last release of a context that has an object still acquired.
    if (storage->held && storage->driver_mem) {
        struct room_for_one room = {.use = whole_use(storage)};
        const struct batch batch = clgli_batch_of_one(transport, &room, cl->service);
        route->change_hands(&batch, false, NULL, NULL);
        clgli_cl_finish(cl, cl->service);
    }
    if (route && route->stop)
        route->stop(transport, storage, gl);
    storage->driver_mem = NULL;
    clgli_cl_free_mem(cl, &storage->mem);
    clgli_cl_free_mem(cl, &storage->backing);
}

void clgli_storage_free(struct transport *transport, struct storage *storage, const struct gl *gl)
{
    assert(clgli_is_locked(transport->lock) && !storage->mem);
    const struct route *route = clgli_routes[storage->route];
    clgli_write_mark_close(gl, &storage->mark);
    clgli_texture_delete(gl, &storage->pin);
    if (!storage->wrapped)
        (is_image(storage) ? clgli_texture_delete : clgli_buffer_delete)(gl, &storage->name);
    if (route && route->free)
        route->free(transport, storage, gl);
    free(storage->state);
}

void clgli_storage_discard(struct transport *transport, struct storage *storage)
{
    clgli_storage_stop(transport, storage, transport->gl);
    clgli_storage_free(transport, storage, transport->gl);
}
