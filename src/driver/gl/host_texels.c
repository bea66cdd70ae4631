#include "driver/gl/host_texels.h"

#include <stdlib.h>
#include <string.h>

static bool is_plainly(struct coding coding, struct layout layout)
{
    return !coding.packing && same_layout(coding.layout, layout);
}

clgl_status clgli_host_read(const struct gl *gl, const struct image *image, struct layout layout,
                            void *data)
{
    const struct pixels pixels = clgli_readable_pixels(gl, image->shape.format);
    const size_t count = texel_count(&image->shape);
    if (is_plainly(pixels.coding, layout))
        return clgli_transfer_to_host(gl, image, pixels, data);

    void *stored = malloc(count * clgli_coded_size(pixels.coding));
    const clgl_status status =
        stored ? clgli_transfer_to_host(gl, image, pixels, stored) : FAIL_MEMORY();
    if (status == CLGL_OK)
        clgli_convert(stored, pixels.coding, data, (struct coding){layout, UNPACKED}, count, NULL);
    free(stored);
    return status;
}

// GL's own texels are read and patched where that loses nothing, as it takes two transfers however
// scattered the changes are.
static clgl_status write_chosen(const struct gl *gl, const struct image *image,
                                struct layout layout, const void *data, const bool *chosen)
{
    const struct format *format = image->shape.format;
    const struct pixels pixels = clgli_stored_pixels(gl, format);
    const size_t count = texel_count(&image->shape);
    if (!chosen && is_plainly(pixels.coding, layout))
        return clgli_transfer_from_host(gl, image, pixels, data, NULL);

    const bool patches =
        format->class == FORMAT_DEPTH_STENCIL || (chosen && clgli_transfer_is_exact(gl, image));
    void *stored = malloc(count * clgli_coded_size(pixels.coding));
    clgl_status status = stored ? CLGL_OK : FAIL_MEMORY();
    if (status == CLGL_OK && patches)
        status = clgli_transfer_to_host(gl, image, pixels, stored);
    if (status == CLGL_OK) {
        clgli_convert(data, (struct coding){layout, UNPACKED}, stored, pixels.coding, count,
                      chosen);
        status = clgli_transfer_from_host(gl, image, pixels, stored, patches ? NULL : chosen);
    }
    free(stored);
    return status;
}

clgl_status clgli_host_write(const struct gl *gl, const struct image *image, struct layout layout,
                             const void *data, const void *given)
{
    assert(!gl->es || image->shape.format->class != FORMAT_DEPTH_STENCIL);
    const size_t count = texel_count(&image->shape), size = clgli_texel_size(layout);
    if (!given)
        return write_chosen(gl, image, layout, data, NULL);
    if (memcmp(data, given, count * size) == 0)
        return CLGL_OK;

    bool *changed = malloc(count * sizeof *changed);
    if (!changed)
        return FAIL_MEMORY();
    for (size_t i = 0; i < count; i++)
        changed[i] =
            memcmp((const uint8_t *)data + i * size, (const uint8_t *)given + i * size, size) != 0;
    const clgl_status status = write_chosen(gl, image, layout, data, changed);
    free(changed);
    return status;
}
