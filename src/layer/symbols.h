// Functions of the window system's libraries. The layer links none, and loads none that the
// program has not.
#ifndef CLGL_LAYER_SYMBOLS_H
#define CLGL_LAYER_SYMBOLS_H

#include <stdatomic.h>
#include <stdbool.h>

// Over an X-macro of functions: the members of a struct, and their names in the same order.
#define SYMBOL_MEMBER(name) __typeof__(name) *(name);
#define SYMBOL_NAME(name) #name,

struct symbols {
    const char *libraries[2]; // the first that is loaded counts
    const char *const *names; // ends in NULL
    void *table;
    atomic_bool found;
};

// Fills the table once, and keeps the library loaded from then on. Any thread.
bool symbols_find(struct symbols *symbols);

#endif
