// Functions of a window system's libraries. clgl links to none of those, and only finds them
// among the libraries that the process has loaded.
#ifndef CLGL_DRIVER_WINDOW_SYMBOLS_H
#define CLGL_DRIVER_WINDOW_SYMBOLS_H

#include <stdatomic.h>
#include <stdbool.h>

// For an X-macro of functions: the members of a struct, and their names in the same order.
#define SYMBOL_MEMBER(name) __typeof__(name) *(name);
#define SYMBOL_NAME(name) #name,

enum {
    MAX_SYMBOLS = 16,
};

struct symbols {
    const char *const *libraries; // ends in NULL; the first that is loaded counts
    const char *names[MAX_SYMBOLS];
    void *table; // a struct with one function pointer for each name

    atomic_bool found;
    void *library; // NULL if the functions are only in the global scope
};

// Fills the table, unless the process lacks a function. After a success it costs nothing, and the
// library stays loaded. Any thread may call it, but the first call takes the process's lock.
bool clgli_symbols_find(struct symbols *symbols);

#endif
