// The log's one line about an object.
#ifndef CLGL_API_ANNOUNCE_H
#define CLGL_API_ANNOUNCE_H

#include "api/object.h"

// For an object with new storage: logs where it is, if that is not where most are, or if the host
// converts it. Levels of a chain that fare alike share a line, and no line is said twice.
void clgli_announce(clgl_object *object);

#endif
