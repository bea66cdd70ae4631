// Giving an object new storage: resizing a created one, and refreshing or rewrapping a wrapped one.
#include "api/announce.h"
#include "api/checks.h"
#include "api/request.h"

// What the object asked for, with none of what followed.
static struct storage request_of(const struct storage *storage, GLuint name)
{
    return (struct storage){
        .shape = storage->shape,
        .name = name,
        .wrapped = storage->wrapped,
        .flags = storage->flags,
        .preferred = storage->preferred,
    };
}

static clgl_status resize(clgl_object *object, const struct shape *wanted)
{
    const struct storage *storage = &object->storage;
    if (storage->wrapped)
        return FAIL(CLGL_ERROR_WRONG_KIND,
                    "GL %s %u is the application's; give it new storage and call clgl_refresh",
                    NAMED(object));
    if (storage->shape.kind != wanted->kind)
        return FAIL(CLGL_ERROR_WRONG_KIND, "GL %s %u takes clgl_resize_%s", NAMED(object),
                    noun(storage));
    for (uint32_t i = 0; i < clgl_level_count(object); i++)
        TRY(clgli_object_check_idle(clgl_level(object, i)));

    struct storage request = request_of(storage, 0);
    request.shape.size = wanted->size;
    if (is_image(storage))
        TRY(clgli_shape_set_extent(&object->resource.bridge->gl, &request.shape, wanted->width,
                                   wanted->height, wanted->depth));
    if (request.shape.target != storage->shape.target)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT,
                    "GL texture %u cannot change between 2D and 3D; the depth is 0 only for 2D",
                    storage->name);
    return clgli_object_replace(object, request);
}

// CL may have what has lost its storage, as no release can take that back. Nor can one take back a
// chain that has lost a level, so its other levels too are dropped without what CL wrote.
static clgl_status check_rewrap(clgl_object *object, bool same)
{
    const uint32_t count = clgl_level_count(object);
    bool lost = false;
    for (uint32_t i = 0; i < count; i++) {
        clgl_object *level = clgl_level(object, i);
        // The old name may be a texture of another target by now, and looking could raise an error.
        if (!same && level->owner != OWNER_CL)
            continue;
        const clgl_status state = clgli_object_check_fresh(level);
        if (state == CLGL_ERROR_DELETED && same)
            return state;
        lost |= level->owner == OWNER_CL &&
                (state == CLGL_ERROR_RESPECIFIED || state == CLGL_ERROR_DELETED);
    }
    for (uint32_t i = 0; i < count; i++) {
        clgl_object *level = clgl_level(object, i);
        if (!lost)
            TRY(clgli_object_check_idle(level));
        level->refresh_failed |= level->owner == OWNER_CL;
    }
    return CLGL_OK;
}

static clgl_status rewrap(clgl_object *object, GLuint name)
{
    const struct gl *gl = &object->resource.bridge->gl;
    const bool same = name == object->storage.name;
    if (!object->storage.wrapped)
        return FAIL(CLGL_ERROR_WRONG_KIND,
                    "GL %s %u was created by clgl, and needs no refresh; resize it instead",
                    NAMED(object));
    TRY(check_rewrap(object, same));
    struct storage request = request_of(&object->storage, name);
    struct shape shape;
    TRY(clgli_shape_now(gl, &request, &shape));
    request.shape = shape;

    // While the old cl_mem lives, a driver may give a new one the old storage too.
    for (uint32_t i = 0; same && i < clgl_level_count(object); i++) {
        clgl_object *level = clgl_level(object, i);
        if (clgli_storage_borrows(&level->storage)) {
            level->resource.stop(&level->resource, gl);
            level->refresh_failed = true;
        }
    }
    return clgli_object_replace(object, request);
}

// A resize to `wanted`, or without it a rewrap.
static clgl_status change(const char *call, clgl_object *object, const struct shape *wanted,
                          GLuint name)
{
    if (!object)
        return report(call, FAIL_NULL("object"));
    if (object->in_chain)
        return report(call, FAIL(CLGL_ERROR_WRONG_KIND,
                                 "this is one level of GL texture %u; pass its chain",
                                 object->storage.name));
    clgl_status status = clgli_bridge_enter_gl(object->resource.bridge);
    if (status == CLGL_OK) {
        status = wanted ? resize(object, wanted) : rewrap(object, name);
        if (status == CLGL_OK)
            clgli_announce(object);
        clgli_bridge_leave(object->resource.bridge);
    }
    return report(call, status);
}

clgl_status clgl_resize_buffer(clgl_object *object, size_t size)
{
    return change(__func__, object, &(struct shape){.size = size}, 0);
}

clgl_status clgl_resize_texture(clgl_object *object, uint32_t width, uint32_t height,
                                uint32_t depth)
{
    const struct shape wanted = {
        .kind = CLGL_TEXTURE, .width = width, .height = height, .depth = depth};
    return change(__func__, object, &wanted, 0);
}

clgl_status clgl_refresh(clgl_object *object)
{
    return change(__func__, object, NULL, clgl_gl_name(object));
}

clgl_status clgl_rewrap(clgl_object *object, uint32_t gl_name)
{
    return change(__func__, object, NULL, gl_name);
}
