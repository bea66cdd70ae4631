// An object's storage: its GL object, its cl_mem, and the route between them. A resize or a
// refresh replaces it.
#ifndef CLGL_TRANSPORT_STORAGE_H
#define CLGL_TRANSPORT_STORAGE_H

#include "driver/gl/texels.h"
#include "driver/gl/write_mark.h"
#include "transport/transport.h"

struct storage {
    // A hand-off of thousands is bound by cache misses, so all that it reads of each comes first.
    size_t size;
    clgl_route route; // AUTO for an object that only GL has
    clgl_sync sync[DIRECTIONS];
    GLuint imported; // the GL object in memory from Vulkan, which semaphores must name
    bool wrapped, in_ring;
    bool fixed;        // wrapped, but only clgl can give it new storage
    bool verbatim;     // CL works on GL's own texels, so the two must agree on the format
    bool copied_by_gl; // in a hand-off
    bool skip_steps;   // the route has nothing to do for it in a hand-off
    bool held;         // the route's CL side has taken it
    bool converted;    // its texels, in a hand-off
    // Why the host last had to do that, or NULL. A hand-off may set it while another thread asks.
    _Atomic(const char *) host_reason;
    struct write_mark mark; // where CL writes GL's object itself
    GLuint pin;             // of any other buffer
    struct shape shape;

    GLuint name;
    uint32_t flags;
    clgl_route preferred;
    bool
        may_move; // the application may give it new storage, and a borrowed cl_mem would not follow
    struct layout layout;
    const char *passed_over[ROUTE_COUNT];

    bool bgra;           // the driver swapped red and blue
    void *state;         // the route's
    struct watch *watch; // under CLGL_DEBUG
    cl_mem mem;
    cl_mem backing;    // the buffer under a buffer texture's image
    cl_mem driver_mem; // what the driver's own acquire and release take, if they are needed
};

static inline bool is_image(const struct storage *storage)
{
    return storage->shape.kind != CLGL_BUFFER;
}

// Whether CL has no image in the very format of GL's.
static inline bool needs_conversion(const struct storage *storage)
{
    return is_image(storage) && !is_verbatim(storage->shape.format, storage->layout);
}

// The CL buffer that holds its bytes; NULL for an image that has none.
static inline cl_mem buffer_in_cl(const struct storage *storage)
{
    return is_image(storage) ? storage->backing : storage->mem;
}

static inline const char *noun(const struct storage *storage)
{
    static const char *const nouns[] = {"buffer", "texture", "renderbuffer"};
    return nouns[storage->shape.kind];
}

// How the log names it, with the `levels - 1` after it: "level 2 of GL texture 5".
struct label {
    char text[80];
};
struct label clgli_label(const struct storage *storage, uint32_t levels);

// Whether its cl_mem is undefined once the GL object goes, even in queued work.
bool clgli_storage_borrows(const struct storage *storage);

// These go round each copy or dispatch of clgl's own on the GL object, for the quirk
// stale_host_copies.
void clgli_storage_begin_gl(const struct gl *gl, const struct storage *storage);
void clgli_storage_end_gl(const struct gl *gl, const struct storage *storage);

// Puts storage whose size and layout are set on a route; with AUTO, makes only its GL side. A
// created one's contents are undefined. On failure the storage is as it came.
clgl_status clgli_storage_share(struct transport *transport, struct storage *storage,
                                clgl_route id);

// Freeing has two steps, as the thread may have no GL context: `gl` is then NULL. The first ends
// CL's part, and the second frees the rest. `discard` does both, and needs GL.
void clgli_storage_stop(struct transport *transport, struct storage *storage, const struct gl *gl);
void clgli_storage_free(struct transport *transport, struct storage *storage, const struct gl *gl);
void clgli_storage_discard(struct transport *transport, struct storage *storage);

// For routes: gives a created object ordinary GL storage. A wrapped one has it.
clgl_status clgli_storage_make_gl(const struct gl *gl, struct storage *storage);
// Sets up an image whose texels cross through a buffer: its GL storage, transfers and CL image.
clgl_status clgli_storage_stage_image(const struct transport *transport, struct storage *storage,
                                      struct texels *texels);

#endif
