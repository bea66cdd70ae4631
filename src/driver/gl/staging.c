#include "driver/gl/staging.h"

#include "driver/gl/buffer.h"

clgl_status clgli_staging_create(const struct gl *gl, size_t size, bool persistent,
                                 struct staging *staging)
{
    void *map = NULL;
    staging->persistent = persistent;
    const struct buffer_desc desc = {
        .kind = staging->persistent ? BUFFER_PERSISTENT : BUFFER_STAGING,
        .size = size,
        .map = &map,
    };
    TRY(clgli_buffer_create(gl, &desc, &staging->name));
    staging->host = staging->persistent ? map : clgli_pages_alloc(size);
    return staging->host ? CLGL_OK : FAIL_MEMORY();
}

void clgli_staging_destroy(const struct gl *gl, struct staging *staging)
{
    clgli_buffer_delete(gl, &staging->name);
    if (!staging->persistent)
        clgli_pages_free(staging->host);
    staging->host = NULL;
}

clgl_status clgli_staging_to_host(const struct gl *gl, const struct staging *staging, size_t offset,
                                  size_t size)
{
    if (staging->persistent)
        return CLGL_OK;
    return clgli_buffer_read_staging(gl, staging->name, offset, size, staging->host + offset);
}

void clgli_staging_to_buffer(const struct gl *gl, const struct staging *staging, size_t offset,
                             size_t size)
{
    if (!staging->persistent)
        clgli_buffer_write(gl, staging->name, offset, size, staging->host + offset);
}
