#include "symbols.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static bool fill(struct symbols *symbols, const char *file)
{
    void *library = file ? dlopen(file, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!library)
        return false;
    for (size_t i = 0; symbols->names[i]; i++) {
        void *address = dlsym(library, symbols->names[i]);
        if (!address) {
            dlclose(library);
            return false;
        }
        memcpy((char *)symbols->table + i * sizeof address, &address, sizeof address);
    }
    return true;
}

bool symbols_find(struct symbols *symbols)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (atomic_load(&symbols->found))
        return true;
    pthread_mutex_lock(&lock);
    bool found = atomic_load(&symbols->found) || fill(symbols, symbols->libraries[0]) ||
                 fill(symbols, symbols->libraries[1]);
    atomic_store(&symbols->found, found);
    pthread_mutex_unlock(&lock);
    return found;
}
