// An extension string promises, and a round trip proves. Some drivers advertise sharing and give
// zeros, for all objects or for some formats.
#include "driver/gl/buffer.h"
#include "driver/gl/texels.h"
#include "engine/handoff.h"

#include <stdlib.h>
#include <string.h>

struct probe {
    clgl_object object;
    struct single_handoff single;
    uint8_t *sent, *seen;
};

// These bytes are an ordinary number in every format: no NaN, no subnormal, no -128.
static void make_pattern(uint8_t *bytes, size_t size, unsigned seed)
{
    for (size_t i = 0; i < size; i++) {
        seed = seed * 1664525U + 1013904223U;
        bytes[i] = (uint8_t)(0x20 + (seed >> 26));
    }
}

static void swap_red_and_blue(const struct storage *storage, uint8_t *bytes)
{
    const size_t channel = clgli_texel_size(storage->layout) / 4;
    for (size_t texel = 0; storage->bgra && texel < storage->size; texel += 4 * channel) {
        for (size_t i = texel; i < texel + channel; i++) {
            const uint8_t red = bytes[i];
            bytes[i] = bytes[i + 2 * channel];
            bytes[i + 2 * channel] = red;
        }
    }
}

static clgl_status compare(const struct probe *probe, const char *reader, const char *writer)
{
    const struct storage *storage = &probe->object.storage;
    if (memcmp(probe->sent, probe->seen, storage->size) == 0)
        return CLGL_OK;
    return FAIL(CLGL_ERROR_UNAVAILABLE, "in a round trip of %s, %s did not see what %s wrote",
                is_image(storage) ? storage->shape.format->name : "a buffer", reader, writer);
}

static clgl_status cl_transfer(const struct cl *cl, const struct storage *storage, bool writing,
                               uint8_t *bytes)
{
    const size_t origin[3] = {0};
    const size_t region[3] = {storage->shape.width, storage->shape.height, storage->shape.depth};
    if (!is_image(storage))
        return writing ? CALL_CL(cl, clEnqueueWriteBuffer, cl->service, storage->mem, CL_TRUE, 0,
                                 storage->size, bytes, 0, NULL, NULL)
                       : CALL_CL(cl, clEnqueueReadBuffer, cl->service, storage->mem, CL_TRUE, 0,
                                 storage->size, bytes, 0, NULL, NULL);
    swap_red_and_blue(storage, bytes);
    TRY(writing ? CALL_CL(cl, clEnqueueWriteImage, cl->service, storage->mem, CL_TRUE, origin,
                          region, 0, 0, bytes, 0, NULL, NULL)
                : CALL_CL(cl, clEnqueueReadImage, cl->service, storage->mem, CL_TRUE, origin,
                          region, 0, 0, bytes, 0, NULL, NULL));
    swap_red_and_blue(storage, bytes);
    return CLGL_OK;
}

// CL writes only after it has read the pattern: an adopted context could be sharing with some
// other GL context, where this name is the application's.
static clgl_status round_trip(clgl_bridge *bridge, struct probe *probe)
{
    const struct gl *gl = &bridge->gl;
    const struct storage *storage = &probe->object.storage;
    struct handoff *handoff = &probe->single.handoff;

    make_pattern(probe->sent, storage->size, (unsigned)clgli_now());
    if (is_image(storage))
        TRY(clgli_texels_upload(gl, storage->name, &storage->shape, storage->layout, probe->sent));
    else
        clgli_buffer_write(gl, storage->name, 0, storage->size, probe->sent);
    TRY(clgli_handoff_run(handoff, CLGL_TO_CL));
    TRY(cl_transfer(&bridge->cl, storage, false, probe->seen));
    TRY(compare(probe, "CL", "GL"));

    make_pattern(probe->sent, storage->size, probe->sent[0]);
    TRY(cl_transfer(&bridge->cl, storage, true, probe->sent));
    TRY(clgli_handoff_run(handoff, CLGL_TO_GL));
    TRY(is_image(storage) ? clgli_texels_download(gl, storage->name, &storage->shape,
                                                  storage->layout, probe->seen)
                          : clgli_buffer_read(gl, storage->name, 0, storage->size, probe->seen));
    return compare(probe, "GL", "CL");
}

// Odd sizes, and more than one tile of them.
static struct storage scratch_storage(const struct shape *like)
{
    if (!like)
        return (struct storage){.shape.size = 4100, .size = 4100};
    const bool volume = like->target == GL_TEXTURE_3D;
    struct storage storage = {
        .shape = {.kind = CLGL_TEXTURE,
                  .target = volume ? GL_TEXTURE_3D : GL_TEXTURE_2D,
                  .given_format = like->format->gl,
                  .format = like->format,
                  .width = 67,
                  .height = 35,
                  .depth = volume ? 3U : 1U},
        .layout = like->format->layout,
    };
    storage.size = texel_count(&storage.shape) * clgli_texel_size(storage.layout);
    return storage;
}

clgl_status clgli_probe(clgl_bridge *bridge, clgl_route route, const clgl_sync sync[DIRECTIONS],
                        const struct shape *like)
{
    struct probe probe = {.object = {.resource.bridge = bridge, .storage = scratch_storage(like)}};
    struct storage *storage = &probe.object.storage;
    probe.object.size = storage->size;
    memcpy(storage->sync, sync, sizeof storage->sync);
    clgli_single_handoff_init(&probe.single, &probe.object);
    struct handoff *handoff = &probe.single.handoff;
    handoff->context = bridge->context;
    handoff->queue = bridge->cl.service;
    handoff->out_of_order = false;
    handoff->probing = true;

    TRY(clgli_storage_share(bridge, storage, route));
    uint8_t *bytes = calloc(2, storage->size);
    probe.sent = bytes;
    probe.seen = bytes ? bytes + storage->size : NULL;
    const clgl_status status = bytes ? round_trip(bridge, &probe) : FAIL_MEMORY();

    struct saved_cause cause;
    clgli_save_cause(&cause);
    if (probe.object.owner == OWNER_CL)
        clgli_handoff_turn(handoff, CLGL_TO_GL);
    clgli_cl_finish(&bridge->cl, bridge->cl.service);
    clgli_storage_stop(bridge, storage, &bridge->gl);
    clgli_storage_free(bridge, storage, &bridge->gl);
    free(bytes);
    return status == CLGL_OK ? CLGL_OK : FAIL(status, "%s", cause.text);
}
