// Whole files, on POSIX. For clgl-cc and the inline device. A failure leaves its cause in errno.
#ifndef CLGL_BASE_FILE_H
#define CLGL_BASE_FILE_H

#include <stdbool.h>
#include <stddef.h>

// The owner frees `data`. A zero follows it, so that text is a string.
struct bytes {
    char *data;
    size_t size;
};

// Both fail with EFBIG past `limit` bytes. A descriptor is read from where it stands.
bool clgli_read_descriptor(int fd, size_t limit, struct bytes *bytes);
bool clgli_read_file(const char *path, size_t limit, struct bytes *bytes);

bool clgli_write_descriptor(int fd, const void *data, size_t size);

#endif
