// What an object holds before the application has written it.
#ifndef CLGL_TRANSPORT_CONTENTS_H
#define CLGL_TRANSPORT_CONTENTS_H

#include "transport/batch.h"

// Fills new storage: from `data` or `old` where there is one, and with zeros beyond. A wrapped one
// keeps what it has.
clgl_status clgli_contents_fill(const struct gl *gl, const struct storage *storage,
                                const void *data, const struct storage *old);

// For CLGL_DEBUG: leaves a loud pattern in what CL promised to overwrite.
void clgli_contents_spoil(const struct batch *batch);

#endif
