#include "driver/window/symbols.h"

#include "base/os.h"

#include <string.h>

bool clgli_symbols_find(struct symbols *symbols)
{
    if (symbols->found)
        return true;
    void *library = NULL;
    for (const char *const *name = symbols->libraries; *name && !library; name++)
        library = clgli_library_find(*name);

    // The global scope comes first, so that preloaded debuggers and tracers see clgl's calls too.
    any_function functions[MAX_SYMBOLS];
    size_t count = 0;
    for (; count < MAX_SYMBOLS && symbols->names[count]; count++) {
        functions[count] = clgli_library_symbol(NULL, symbols->names[count]);
        if (!functions[count])
            functions[count] = clgli_library_symbol(library, symbols->names[count]);
        if (!functions[count]) {
            clgli_library_close(library);
            return false;
        }
    }

    clgli_lock_process();
    if (!symbols->found) {
        memcpy(symbols->table, functions, count * sizeof *functions);
        symbols->library = library;
        symbols->found = true;
    }
    clgli_unlock_process();
    return true;
}
