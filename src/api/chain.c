#include "api/chain.h"

#include "api/request.h"
#include "driver/gl/texture.h"
#include "transport/contents.h"

#include <stdlib.h>

static clgl_status create_texture(const struct gl *gl, struct storage *request, uint32_t asked,
                                  uint32_t *count)
{
    const struct shape *shape = &request->shape;
    uint32_t most = 1;
    for (size_t size = max_size(max_size(shape->width, shape->height),
                                shape->target == GL_TEXTURE_3D ? shape->depth : 1);
         size > 1; size /= 2)
        most++;
    *count = asked == CLGL_ALL_LEVELS ? most : asked;
    if (*count > most)
        return FAIL(CLGL_ERROR_OUT_OF_RANGE,
                    "a texture of %ux%ux%u has at most %u levels, not %u; ask for CLGL_ALL_LEVELS",
                    shape->width, shape->height, shape->depth, most, asked);
    TRY(clgli_texture_create(gl, shape, 0, &request->name));
    return clgli_texture_add_levels(gl, request->name, shape, *count, asked > 1);
}

static bool is_next_level(const struct shape *a, const struct shape *b)
{
    const size_t width = max_size(a->width / 2, 1);
    const size_t height = a->target == GL_TEXTURE_1D_ARRAY ? a->height : max_size(a->height / 2, 1);
    const size_t depth = is_array(a) ? a->depth : max_size(a->depth / 2, 1);
    return b->width == width && b->height == height && b->depth == depth &&
           b->format == a->format && texel_count(b) < texel_count(a);
}

// A mutable texture that was once larger keeps the old levels beyond its last one.
static uint32_t count_levels(const struct gl *gl, struct storage level)
{
    for (uint32_t count = 1;; count++) {
        struct shape next;
        level.shape.level++;
        if (clgli_shape_now(gl, &level, &next) != CLGL_OK || !is_next_level(&level.shape, &next))
            return count;
        level.shape = next;
    }
}

// clgl made the texture, so it also gives the level its first contents.
static clgl_status fill(const clgl_object *chain, clgl_object *level, uint32_t index)
{
    struct storage created = level->storage;
    created.wrapped = false;
    return clgli_contents_fill(&chain->resource.bridge->gl, &created, NULL,
                               index < chain->level_count ? &chain->chain->levels[index]->storage
                                                          : NULL);
}

// Leaves what it has made in `made`, even after a failure.
static clgl_status make_levels(const clgl_object *old, clgl_object *made)
{
    clgl_bridge *bridge = old->resource.bridge;
    struct storage *request = &made->storage;
    uint32_t count = made->chain->asked;
    if (!request->wrapped)
        TRY(create_texture(&bridge->gl, request, count, &count));
    else if (count == CLGL_ALL_LEVELS)
        count = count_levels(&bridge->gl, *request);

    clgl_object_desc desc = {
        .kind = CLGL_TEXTURE,
        .gl_name = request->name,
        .target = request->shape.target,
        .level = request->shape.level,
        .route = request->preferred,
        .flags = request->flags,
    };
    // No texture has MAX_LEVELS, so GL refuses a level before the room ends.
    for (uint32_t i = 0; i < min_size(count, MAX_LEVELS); i++, desc.level++) {
        clgl_object **level = &made->chain->levels[i];
        TRY(clgli_object_create(bridge, &desc, request->wrapped ? ORIGIN_WRAPPED : ORIGIN_OWN_LEVEL,
                                level));
        made->level_count++;
        (*level)->in_chain = true;
        if (!request->wrapped)
            TRY(fill(old, *level, i));
    }
    return CLGL_OK;
}

clgl_status clgli_chain_build(clgl_object *object, struct storage request, uint32_t asked)
{
    const struct gl *gl = &object->resource.bridge->gl;
    clgl_object made = {.chain = calloc(1, sizeof *made.chain), .storage = request};
    if (!made.chain)
        return FAIL_MEMORY();
    made.chain->asked = asked;
    if (!request.wrapped)
        made.storage.name = 0;
    const clgl_status status = make_levels(object, &made);

    clgl_object *loser = status == CLGL_OK ? object : &made;
    struct saved_cause cause;
    clgli_save_cause(&cause);
    if (loser->chain) {
        clgli_chain_stop(loser, gl);
        clgli_chain_free(loser, gl);
    }
    if (status != CLGL_OK)
        return FAIL(status, "%s", cause.text);
    object->chain = made.chain;
    object->level_count = made.level_count;
    object->storage = made.storage;
    return CLGL_OK;
}

void clgli_chain_stop(clgl_object *object, const struct gl *gl)
{
    for (size_t i = 0; i < object->level_count; i++)
        object->chain->levels[i]->resource.stop(&object->chain->levels[i]->resource, gl);
}

void clgli_chain_free(clgl_object *object, const struct gl *gl)
{
    for (size_t i = 0; i < object->level_count; i++)
        object->chain->levels[i]->resource.free(&object->chain->levels[i]->resource, gl);
    if (!object->storage.wrapped)
        clgli_texture_delete(gl, &object->storage.name);
    free(object->chain);
}

uint32_t clgl_level_count(const clgl_object *object)
{
    return !object ? 0 : object->level_count ? object->level_count : 1;
}

clgl_object *clgl_level(clgl_object *object, uint32_t index)
{
    if (index >= clgl_level_count(object))
        return NULL;
    return object->level_count ? object->chain->levels[index] : object;
}
