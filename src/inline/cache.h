// Binaries on disk, in $CLGL_CACHE_DIR or $XDG_CACHE_HOME/clgl. Threads and processes may use it at
// once. Whatever goes wrong with it costs only a build.
#ifndef CLGL_INLINE_CACHE_H
#define CLGL_INLINE_CACHE_H

#include "base/file.h"
#include "program/module.h"

#include <time.h>

// What is known of a build before it runs.
struct cache_key {
    const char *compiler; // its path
    const char *flags[2]; // its own, each perhaps empty
    const char *options;
    struct bytes input;
};

bool cache_load(const struct cache_key *key, struct module *module);

// The time, as a file that changed now would have it.
struct timespec cache_now(void);

// `inputs` are the paths of clgl-cc's report. Nothing is stored if one has changed since `start`,
// when the build began, as the compiler may have read it before that.
void cache_store(const struct cache_key *key, struct bytes inputs, struct timespec start,
                 struct bytes binary);

#endif
