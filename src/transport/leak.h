// The host memory that a driver has lost to clgl's calls, in the whole process. Any thread may ask.
#ifndef CLGL_TRANSPORT_LEAK_H
#define CLGL_TRANSPORT_LEAK_H

#include "transport/transport.h"

// For a call that never frees its copy of a list of so many handles.
void clgli_leak_list(size_t length);

// Whether the bridge has to do without such calls from now on. A forced sync keeps them.
bool clgli_leak_must_end(const struct transport *transport);

// The sync that hand-offs use now, where `chosen` was chosen.
clgl_sync clgli_leak_sync(const struct transport *transport, clgl_sync chosen);

#endif
