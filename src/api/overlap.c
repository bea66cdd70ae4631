#include "api/overlap.h"

// A buffer texture's bytes are those of its buffer.
static GLuint name_of(const struct storage *storage)
{
    return storage->shape.store ? storage->shape.store : storage->name;
}

static bool is_bytes(const struct storage *storage)
{
    return !is_image(storage) || storage->shape.store;
}

static bool same_gl_storage(const struct storage *a, const struct storage *b)
{
    if (name_of(a) != name_of(b) || is_bytes(a) != is_bytes(b))
        return false;
    return is_bytes(a) || (a->shape.target == b->shape.target && a->shape.level == b->shape.level);
}

static clgl_object **chain_of(const clgl_object *object)
{
    clgl_bridge *bridge = object->resource.bridge;
    assert(clgli_is_locked(&bridge->lock));
    return &bridge->by_name[name_of(&object->storage) % COUNT(bridge->by_name)];
}

void clgli_overlap_add(clgl_object *object)
{
    clgl_object **chain = chain_of(object);
    for (clgl_object *other = *chain; other; other = other->same_hash)
        if (same_gl_storage(&object->storage, &other->storage))
            object->may_overlap = other->may_overlap = true;
    object->same_hash = *chain;
    *chain = object;
}

void clgli_overlap_remove(clgl_object *object)
{
    clgl_object **link = chain_of(object);
    while (*link != object)
        link = &(*link)->same_hash;
    *link = object->same_hash;
}

// The bytes of the GL buffer that a use takes. CL holds a created buffer whole.
static struct use in_buffer(struct use use)
{
    const struct shape *shape = &use.storage->shape;
    if (shape->store) {
        use.offset = shape->store_offset;
        use.size = shape->width * clgli_texel_size(shape->format->layout);
    }
    return use.storage->wrapped ? use : whole_use(use.storage);
}

static bool conflict(const struct use *first, const struct use *second)
{
    const struct use a = in_buffer(*first), b = in_buffer(*second);
    return (first->access != CLGL_READ || second->access != CLGL_READ) &&
           (!is_bytes(a.storage) || (a.offset < b.offset + b.size && b.offset < a.offset + a.size));
}

clgl_status clgli_overlap_check(const clgl_object *object, const struct use *use, bool listed)
{
    const clgl_bridge *bridge = object->resource.bridge;
    if (!object->may_overlap)
        return CLGL_OK;
    for (const clgl_object *other = *chain_of(object); other; other = other->same_hash) {
        if (other == object || other->deleted || !same_gl_storage(use->storage, &other->storage))
            continue;
        if (listed && other->list_stamp == bridge->list_stamp &&
            conflict(use, &bridge->uses[other->list_index]))
            return FAIL(CLGL_ERROR_DUPLICATE_OBJECT,
                        "GL %s %u overlaps GL %s %u, which is in the list too, and CL would write "
                        "to one; use one object for both",
                        NAMED(object), NAMED(other));
        if (other->owner != OWNER_GL && conflict(use, &other->use))
            return FAIL(CLGL_ERROR_ALREADY_ACQUIRED,
                        "GL %s %u overlaps GL %s %u, which is acquired, and one would be written; "
                        "release that first",
                        NAMED(object), NAMED(other));
    }
    return CLGL_OK;
}
