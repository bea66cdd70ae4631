#include "compiler/headers.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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
            errno = EINVAL;
            return false;
        }
        const int fd = inherited_file(text);
        if (fd < 0)
            return false;
        fputs("{type: file, name: \"", overlay);
        write_escaped(overlay, name[0] == '/' ? "" : folder);
        fputc('/', overlay);
        write_escaped(overlay, name + (name[0] == '/'));
        fprintf(overlay, "\", external-contents: /dev/fd/%d},\n", fd);
        at = text + strlen(text);
    }
    fputs("]}\n", overlay);
    return fflush(overlay) == 0;
}

bool headers_add(struct words *arguments, struct bytes headers)
{
    if (!headers.size)
        return true;
    char *folder = get_current_dir_name(), *text = NULL;
    size_t size;
    FILE *overlay = folder ? open_memstream(&text, &size) : NULL;
    const int fd = overlay && list_headers(overlay, folder, headers) ? inherited_file(text) : -1;
    if (fd >= 0) {
        words_add(arguments, "-I.");
        words_add(arguments, "-ivfsoverlay/dev/fd/%d", fd);
    } else if (errno == EINVAL) {
        fputs("clgl-cc: a header needs a name\n", stderr);
    } else {
        fprintf(stderr, "clgl-cc: cannot put the headers in the working directory: %s\n",
                strerror(errno));
    }
    if (overlay)
        fclose(overlay);
    free(text);
    free(folder);
    return fd >= 0;
}
