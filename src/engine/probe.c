#include "engine/probe.h"

#include "driver/gl/buffer.h"
#include "driver/gl/describe.h"
#include "driver/gl/mutable.h"
#include "engine/handoff.h"

#include <stdlib.h>
#include <string.h>

struct probe {
    struct storage storage;
    struct handoff handoff;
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
    const struct storage *storage = &probe->storage;
    if (memcmp(probe->sent, probe->seen, storage->size) == 0)
        return CLGL_OK;
    return FAIL(CLGL_ERROR_UNAVAILABLE, "in a round trip of %s, %s did not see what %s wrote",
                is_image(storage) ? storage->shape.format->name : "a buffer", reader, writer);
}

// Writes to the cl_mem in the direction of CL, and reads it in the other.
static clgl_status cl_transfer(const struct probe *probe, clgl_direction direction, uint8_t *bytes)
{
    struct batch batch = probe->handoff.batch;
    batch.direction = direction;
    swap_red_and_blue(&probe->storage, bytes);
    TRY(clgli_batch_copy_host(&batch, batch.uses, bytes, CL_TRUE));
    swap_red_and_blue(&probe->storage, bytes);
    return CLGL_OK;
}

// CL writes only after it has read the pattern: an adopted context could be sharing with some
// other GL context, where this name is the application's.
static clgl_status round_trip(const struct gl *gl, struct probe *probe)
{
    const struct storage *storage = &probe->storage;
    struct handoff *handoff = &probe->handoff;

    make_pattern(probe->sent, storage->size, (unsigned)clgli_now());
    if (is_image(storage))
        TRY(clgli_texels_upload(gl, storage->name, &storage->shape, storage->layout, probe->sent));
    else
        clgli_buffer_write(gl, storage->name, 0, storage->size, probe->sent);
    TRY(clgli_handoff_run(handoff, CLGL_TO_CL));
    TRY(cl_transfer(probe, CLGL_TO_GL, probe->seen));
    TRY(compare(probe, "CL", "GL"));

    make_pattern(probe->sent, storage->size, probe->sent[0]);
    TRY(cl_transfer(probe, CLGL_TO_CL, probe->sent));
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

// A wrapped storage is given new storage between round trips, in the ways that applications do.
static clgl_status round_trips(const struct gl *gl, struct probe *probe)
{
    struct storage *storage = &probe->storage;
    TRY(round_trip(gl, probe));
    for (int trip = 0; storage->wrapped && trip < 3; trip++) {
        clgli_mutable_specify(gl, &storage->name, &storage->shape, trip == 2);
        TRY(round_trip(gl, probe));
    }
    return CLGL_OK;
}

static clgl_status run(struct transport *transport, clgl_route route,
                       const clgl_sync sync[DIRECTIONS], struct storage scratch)
{
    struct probe probe = {.storage = scratch, .handoff.strict = true};
    struct storage *storage = &probe.storage;
    struct room_for_one room = {.use = whole_use(storage)};
    memcpy(storage->sync, sync, sizeof storage->sync);
    probe.handoff.batch = clgli_batch_of_one(transport, &room, transport->cl->service);
    probe.handoff.batch.counters = NULL;

    TRY(clgli_storage_share(transport, storage, route));
    uint8_t *bytes = calloc(2, storage->size);
    probe.sent = bytes;
    probe.seen = bytes ? bytes + storage->size : NULL;
    const clgl_status status = bytes ? round_trips(transport->gl, &probe) : FAIL_MEMORY();

    struct saved_cause cause;
    clgli_save_cause(&cause);
    clgli_cl_finish(transport->cl, transport->cl->service);
    clgli_storage_discard(transport, storage);
    free(bytes);
    return status == CLGL_OK ? CLGL_OK : FAIL(status, "%s", cause.text);
}

clgl_status clgli_probe(struct transport *transport, clgl_route route,
                        const clgl_sync sync[DIRECTIONS], const struct shape *like)
{
    return run(transport, route, sync, scratch_storage(like));
}

clgl_status clgli_probe_new_storage(struct transport *transport, clgl_kind kind)
{
    static const clgl_sync finish[DIRECTIONS] = {CLGL_SYNC_FINISH, CLGL_SYNC_FINISH};
    struct storage scratch =
        scratch_storage(&(struct shape){.format = clgli_format_find(GL_RGBA8)});
    scratch.wrapped = true;
    scratch.shape.kind = kind;
    if (kind == CLGL_RENDERBUFFER)
        scratch.shape.target = GL_RENDERBUFFER;
    clgli_mutable_specify(transport->gl, &scratch.name, &scratch.shape, false);
    // Only a query shows whether GL has made it.
    struct shape made = scratch.shape;
    clgl_status status = clgli_describe(transport->gl, scratch.name, &made);
    if (status == CLGL_OK)
        status = run(transport, CLGL_ROUTE_NATIVE, finish, scratch);
    clgli_mutable_delete(transport->gl, scratch.name, &scratch.shape);
    return status;
}
