#include "compiler/headers.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// Stands in for a working directory that has been deleted.
#define NOWHERE "/clgl-headers"

static bool cannot_hold(const char *what)
{
    fprintf(stderr, "clgl-cc: cannot hold %s: %s\n", what, strerror(errno));
    return false;
}

// A file in memory, which clang inherits. The streams of a child take the descriptors up to 3.
static int inherited_file(const char *text)
{
    const int fd = memfd_create("header", MFD_CLOEXEC);
    if (fd < 0)
        return -1;
    const int copy = clgli_write_descriptor(fd, text, strlen(text)) ? fcntl(fd, F_DUPFD, 4) : -1;
    close(fd);
    return copy;
}

// For a string of YAML in double quotes.
static void write_escaped(FILE *overlay, const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        fprintf(overlay, *at < ' ' || strchr("\"\\\x7f", *at) ? "\\x%02x" : "%c", *at);
}

// Of two with one name clang takes the first, as OpenCL does. It resolves `..` only in a full path.
static bool list_headers(FILE *overlay, const char *folder, struct bytes headers)
{
    fputs("{version: 0, use-external-names: false, roots: [", overlay);
    for (const char *at = headers.data, *end = at + headers.size; at < end;) {
        const char *name = at + 1, *text = name + strlen(name) + 1;
        if (!*name || text > end) {
            fputs("clgl-cc: a header needs a name\n", stderr);
            return false;
        }
        const int fd = inherited_file(text);
        if (fd < 0)
            return cannot_hold(name);
        fputs("{type: file, name: \"", overlay);
        write_escaped(overlay, name[0] == '/' ? "" : folder);
        fputc('/', overlay);
        write_escaped(overlay, name + (name[0] == '/'));
        fprintf(overlay, "\", external-contents: /dev/fd/%d},\n", fd);
        at = text + strlen(text);
    }
    fputs("]}\n", overlay);
    return true;
}

bool headers_add(struct words *arguments, struct bytes headers)
{
    if (!headers.size)
        return true;
    char *text = NULL;
    size_t size;
    FILE *overlay = open_memstream(&text, &size);
    if (!overlay)
        return cannot_hold("the headers");
    char *folder = get_current_dir_name();
    words_add(arguments, "-I%s", folder ? "." : NOWHERE);
    const bool listed = list_headers(overlay, folder ? folder : NOWHERE, headers);
    free(folder);
    const int fd = fclose(overlay) == 0 && listed ? inherited_file(text) : -1;
    free(text);
    if (fd >= 0)
        words_add(arguments, "-ivfsoverlay/dev/fd/%d", fd);
    else if (listed)
        cannot_hold("the headers");
    return fd >= 0;
}
