// An entry is a file, named by a hash of its key: a header, the whole key, the paths of the inputs,
// and the binary. It is renamed into place, so nobody sees half of one.
#include "inline/cache.h"

#include "base/log.h"
#include "base/variables.h"
#include "program/binary.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_BYTES (128 * MIB)
#define MAX_ENTRY_BYTES (MAX_BYTES / 4)

enum {
    MAX_ENTRIES = 2048,
    HASH_DIGITS = 16,
};

struct header {
    uint64_t key_size, inputs_size;
    uint64_t fingerprint; // of the inputs
};

struct place {
    char folder[PATH_MAX], path[PATH_MAX + 32];
    struct bytes key;
};

static uint64_t combine(uint64_t a, uint64_t b)
{
    return binary_checksum((const uint64_t[]){a, b}, 2 * sizeof a);
}

static uint64_t nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

// Of a file's contents; 0 if there is none. A large one, such as libclc, would take too long to
// read, so its size and its time of change stand in. `*changed` is raised to that time.
static uint64_t fingerprint(const char *path, uint64_t *changed)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return 0;
    struct bytes bytes = {0};
    const uint64_t sum = (size_t)file.st_size <= MIB && clgli_read_file(path, MIB, &bytes)
                             ? binary_checksum(bytes.data, bytes.size)
                             : combine((uint64_t)file.st_size, nanoseconds(file.st_ctim));
    free(bytes.data);
    // Asked again, so that a change during the read counts too.
    if (stat(path, &file) == 0 && nanoseconds(file.st_ctim) > *changed)
        *changed = nanoseconds(file.st_ctim);
    return sum;
}

static uint64_t fingerprint_all(struct bytes paths, uint64_t *changed)
{
    uint64_t sum = binary_checksum(paths.data, paths.size);
    for (size_t at = 0; at < paths.size; at += strlen(paths.data + at) + 1)
        sum = combine(sum, fingerprint(paths.data + at, changed));
    return sum;
}

// The XDG specification has a relative path in its variable ignored.
static bool find_folder(char folder[PATH_MAX])
{
    const char *own = clgli_variable("CLGL_CACHE_DIR"), *base = clgli_variable("XDG_CACHE_HOME"),
               *home = clgli_variable("HOME");
    if (own)
        return snprintf(folder, PATH_MAX, "%s", own) < PATH_MAX;
    if (base && base[0] == '/')
        return snprintf(folder, PATH_MAX, "%s/clgl", base) < PATH_MAX;
    return home && snprintf(folder, PATH_MAX, "%s/.cache/clgl", home) < PATH_MAX;
}

// On success the caller frees the place's key.
static bool find_place(const struct cache_key *key, struct place *place, uint64_t *changed)
{
    if (!find_folder(place->folder))
        return false;
    char *start;
    const int size = asprintf(&start, "%s %" PRIx64 " %s %s %zu %s", CLGL_VERSION_TEXT,
                              fingerprint(key->compiler, changed), key->flags[0], key->flags[1],
                              strlen(key->options), key->options);
    if (size < 0)
        return false;
    place->key.size = (size_t)size + key->input.size;
    place->key.data = realloc(start, place->key.size);
    if (!place->key.data) {
        free(start);
        return false;
    }
    memcpy(place->key.data + size, key->input.data, key->input.size);
    snprintf(place->path, sizeof place->path, "%s/%0*" PRIx64, place->folder, HASH_DIGITS,
             binary_checksum(place->key.data, place->key.size));
    return true;
}

static bool read_entry(struct bytes entry, struct bytes key, struct module *module)
{
    struct header header;
    if (entry.size < sizeof header + key.size)
        return false;
    memcpy(&header, entry.data, sizeof header);
    const size_t rest = entry.size - sizeof header - key.size;
    if (header.key_size != key.size || header.inputs_size > rest ||
        memcmp(entry.data + sizeof header, key.data, key.size) != 0)
        return false;
    const struct bytes inputs = {entry.data + sizeof header + key.size, header.inputs_size};
    return header.fingerprint == fingerprint_all(inputs, &(uint64_t){0}) &&
           !binary_read((uint8_t *)inputs.data + inputs.size, rest - inputs.size, module);
}

bool cache_load(const struct cache_key *key, struct module *module)
{
    struct place place;
    if (!find_place(key, &place, &(uint64_t){0}))
        return false;
    struct bytes entry;
    const bool found = clgli_read_file(place.path, MAX_ENTRY_BYTES, &entry) &&
                       read_entry(entry, place.key, module);
    if (found)
        utimensat(AT_FDCWD, place.path, NULL, 0); // for trim
    free(entry.data);
    free(place.key.data);
    return found;
}

struct listed {
    char name[HASH_DIGITS + sizeof ".XXXXXX"];
    uint64_t used;
    size_t size;
};

static int newest_first(const void *a, const void *b)
{
    const uint64_t first = ((const struct listed *)a)->used;
    const uint64_t second = ((const struct listed *)b)->used;
    return (first < second) - (first > second);
}

// Removes the entries that were used longest ago, with any that a killed process left unfinished.
static void trim(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    struct listed *list = NULL;
    size_t count = 0;
    for (const struct dirent *item; (item = readdir(folder));) {
        struct stat file;
        const size_t length = strlen(item->d_name);
        if (strspn(item->d_name, "0123456789abcdef") != HASH_DIGITS ||
            length >= sizeof list->name || fstatat(dirfd(folder), item->d_name, &file, 0) != 0)
            continue;
        struct listed *grown = reallocarray(list, count + 1, sizeof *list);
        if (!grown)
            break;
        list = grown;
        list[count] = (struct listed){"", nanoseconds(file.st_mtim), (size_t)file.st_size};
        memcpy(list[count++].name, item->d_name, length);
    }
    if (list)
        qsort(list, count, sizeof *list, newest_first);
    for (size_t i = 0, total = 0; i < count; i++)
        if ((total += list[i].size) > MAX_BYTES || i >= MAX_ENTRIES)
            unlinkat(dirfd(folder), list[i].name, 0);
    free(list);
    closedir(folder);
}

static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

static bool write_entry(const struct place *place, const struct header *header, struct bytes inputs,
                        struct bytes binary)
{
    char draft[sizeof place->path + sizeof ".XXXXXX"];
    snprintf(draft, sizeof draft, "%s.XXXXXX", place->path);
    make_folders(draft);
    const int fd = mkostemp(draft, O_CLOEXEC);
    if (fd < 0)
        return false;
    const bool written = clgli_write_descriptor(fd, header, sizeof *header) &&
                         clgli_write_descriptor(fd, place->key.data, place->key.size) &&
                         clgli_write_descriptor(fd, inputs.data, inputs.size) &&
                         clgli_write_descriptor(fd, binary.data, binary.size);
    if (close(fd) == 0 && written && rename(draft, place->path) == 0)
        return true;
    unlink(draft);
    return false;
}

struct timespec cache_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return now;
}

void cache_store(const struct cache_key *key, struct bytes inputs, struct timespec start,
                 struct bytes binary)
{
    struct place place;
    uint64_t changed = 0;
    if (!inputs.size || !find_place(key, &place, &changed))
        return;
    const struct header header = {place.key.size, inputs.size, fingerprint_all(inputs, &changed)};
    if (changed < nanoseconds(start) &&
        sizeof header + place.key.size + inputs.size + binary.size <= MAX_ENTRY_BYTES) {
        if (write_entry(&place, &header, inputs, binary))
            trim(place.folder);
        else
            LOG("cannot cache a build in %s: %s", place.folder, strerror(errno));
    }
    free(place.key.data);
}
