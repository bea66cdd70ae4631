#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

bool clgli_read_descriptor(int fd, size_t limit, struct bytes *bytes)
{
    *bytes = (struct bytes){0};
    for (size_t room = 0; bytes->size <= limit;) {
        if (bytes->size == room) {
            room = room ? 2 * room : 16384;
            char *grown = realloc(bytes->data, room + 1);
            if (!grown)
                break;
            bytes->data = grown;
        }
        const ssize_t count =
            TEMP_FAILURE_RETRY(read(fd, bytes->data + bytes->size, room - bytes->size));
        if (count < 0)
            break;
        bytes->size += (size_t)count;
        bytes->data[bytes->size] = '\0';
        if (count == 0)
            return true;
    }
    const int cause = bytes->size > limit ? EFBIG : errno;
    free(bytes->data);
    *bytes = (struct bytes){0};
    errno = cause;
    return false;
}

bool clgli_read_file(const char *path, size_t limit, struct bytes *bytes)
{
    *bytes = (struct bytes){0};
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    const bool done = clgli_read_descriptor(fd, limit, bytes);
    close(fd);
    return done;
}

bool clgli_write_descriptor(int fd, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count = TEMP_FAILURE_RETRY(write(fd, (const char *)data + done, size - done));
        if (count < 0)
            return false;
        done += (size_t)count;
    }
    return true;
}
