// Choosing an object's route.
#ifndef CLGL_ENGINE_PLACE_H
#define CLGL_ENGINE_PLACE_H

#include "engine/method.h"
#include "transport/storage.h"

// Checks the size, and puts the storage on the first route that takes it. A created one's contents
// are undefined. On failure nothing is left to free.
clgl_status clgli_place(struct methods *methods, struct storage *storage);

#endif
