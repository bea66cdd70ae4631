#include "api/checks.h"

#include "api/request.h"

clgl_status clgli_object_check(const clgl_bridge *bridge, const clgl_object *object)
{
    if (!object)
        return FAIL_NULL("object");
    if (object->resource.bridge != bridge)
        return FAIL(CLGL_ERROR_FOREIGN_OBJECT,
                    "GL %s %u belongs to another bridge; use that one, or wrap it on this one too",
                    NAMED(object));
    return CLGL_OK;
}

clgl_status clgli_object_check_usable(const clgl_bridge *bridge, const clgl_object *object)
{
    TRY(clgli_object_check(bridge, object));
    if (object->owner == OWNER_RING)
        return FAIL(CLGL_ERROR_OUT_OF_TURN,
                    "GL %s %u is a slot that neither side has; use it between a begin and its end",
                    NAMED(object));
    return CLGL_OK;
}

clgl_status clgli_object_check_buffer(const clgl_bridge *bridge, const clgl_object *object)
{
    TRY(clgli_object_check_usable(bridge, object));
    if (is_image(&object->storage))
        return FAIL(CLGL_ERROR_WRONG_KIND, "GL %s %u is an image, where this call takes a buffer",
                    NAMED(object));
    return CLGL_OK;
}

clgl_status clgli_object_check_resolved(const clgl_object *object)
{
    if (!object->storage.shape.samples)
        return CLGL_OK;
    return FAIL(CLGL_ERROR_UNSUPPORTED_FORMAT,
                "GL %s %u is multisample; resolve it first, in a kernel or with glBlitFramebuffer",
                NAMED(object));
}

clgl_status clgli_object_check_range(const clgl_object *object, size_t offset, size_t size)
{
    if (!range_inside(offset, size, 0, object->storage.size))
        return FAIL(CLGL_ERROR_OUT_OF_RANGE,
                    "a range of %zu bytes at offset %zu ends past the %zu of GL %s %u; shorten it, "
                    "or resize the buffer",
                    size, offset, object->storage.size, NAMED(object));
    if (object->owner == OWNER_CL && size &&
        !range_inside(offset, size, object->use.offset, object->use.size))
        return FAIL(
            CLGL_ERROR_OUT_OF_RANGE,
            "a range of %zu bytes at offset %zu is outside the %zu at %zu that were acquired "
            "of GL %s %u; acquire all that CL uses",
            size, offset, object->use.size, object->use.offset, NAMED(object));
    return CLGL_OK;
}

clgl_status clgli_object_check_idle(const clgl_object *object)
{
    if (object->storage.in_ring)
        return FAIL(CLGL_ERROR_WRONG_KIND, "GL %s %u is a ring's slot; create a new ring instead",
                    NAMED(object));
    if (object->owner == OWNER_CL)
        return FAIL(CLGL_ERROR_ALREADY_ACQUIRED, "GL %s %u is acquired; call clgl_release first",
                    NAMED(object));
    return CLGL_OK;
}

static bool same_shape(const struct shape *a, const struct shape *b)
{
    return a->size == b->size && a->given_format == b->given_format && a->format == b->format &&
           a->width == b->width && a->height == b->height && a->depth == b->depth &&
           a->samples == b->samples && a->store == b->store && a->store_offset == b->store_offset;
}

clgl_status clgli_object_check_fresh(clgl_object *object)
{
    const struct storage *storage = &object->storage;
    const struct shape *was = &storage->shape;
    if (!storage->wrapped || storage->fixed)
        return CLGL_OK;

    struct shape now;
    const clgl_status status = clgli_shape_now(&object->resource.bridge->gl, storage, &now);
    if (status == CLGL_OK && object->deleted)
        return FAIL(CLGL_ERROR_RESPECIFIED,
                    "GL %s %u was deleted while acquired, and its name is another's now; call "
                    "clgl_refresh or clgl_destroy_object",
                    NAMED(object));
    if (status == CLGL_OK && object->refresh_failed)
        return FAIL(CLGL_ERROR_RESPECIFIED,
                    "the last refresh of GL %s %u failed; call clgl_refresh again", NAMED(object));
    if (status == CLGL_ERROR_BUFFER_MAPPED || status == CLGL_ERROR_DELETED ||
        (status == CLGL_OK && same_shape(was, &now)))
        return status;
    if (status == CLGL_ERROR_NOT_A_BUFFER || status == CLGL_ERROR_NOT_A_TEXTURE ||
        status == CLGL_ERROR_NOT_A_RENDERBUFFER) {
        object->deleted |= object->owner == OWNER_CL;
        return FAIL(CLGL_ERROR_DELETED,
                    "GL %s %u has been deleted; call clgl_destroy_object before deleting it",
                    NAMED(object));
    }
    if (!is_image(storage))
        return FAIL(
            CLGL_ERROR_RESPECIFIED,
            "GL buffer %u was %zu bytes when shared and is now %zu; call clgl_refresh after "
            "glBufferData",
            storage->name, was->size, now.size);
    return FAIL(CLGL_ERROR_RESPECIFIED,
                "GL %s %u was %ux%ux%u of %s when shared and is now %ux%ux%u of %s; call "
                "clgl_refresh after giving it new storage",
                NAMED(object), was->width, was->height, was->depth, was->format->name, now.width,
                now.height, now.depth, now.format ? now.format->name : "no format that CL has");
}
