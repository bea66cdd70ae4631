// An extension string promises, and a round trip proves. Some drivers advertise sharing and give
// zeros, for all objects or for some formats.
#ifndef CLGL_ENGINE_PROBE_H
#define CLGL_ENGINE_PROBE_H

#include "transport/transport.h"

// Sends data to CL and back through a scratch object: a buffer, or an image like `like`.
clgl_status clgli_probe(struct transport *transport, clgl_route route,
                        const clgl_sync sync[DIRECTIONS], const struct shape *like);

// Whether a texture or a renderbuffer on `native` still crosses once GL has given it new storage.
clgl_status clgli_probe_new_storage(struct transport *transport, clgl_kind kind);

#endif
