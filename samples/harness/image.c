#include "image.h"

#include "util.h"

#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_MIB = 512,
    LONGEST_SIDE = 16384,
    MOST_PIXELS = 1 << 26
};

struct image new_image(int width, int height)
{
    struct image image = {width, height, NULL};
    image.pixels = allocate(pixel_count(&image), sizeof *image.pixels);
    return image;
}

static uint8_t to_byte(float value)
{
    return (uint8_t)lrintf(clamp(value, 0, 1) * 255);
}

struct pixel opaque_pixel(vec3 colour)
{
    return (struct pixel){to_byte(colour.x), to_byte(colour.y), to_byte(colour.z), 255};
}

static size_t read_integer(const uint8_t *bytes, int size, bool big_endian)
{
    size_t value = 0;
    for (int i = 0; i < size; i++)
        value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    return value;
}

// EXIF data is a TIFF file, whose first directory has 12-byte entries.
static size_t exif_orientation(const uint8_t *tiff, size_t size)
{
    bool big = tiff[0] == 'M';
    size_t at = read_integer(tiff + 4, 4, big);
    size_t entries = at <= size - 2 ? read_integer(tiff + at, 2, big) : 0;
    for (at += 2; entries > 0 && at + 12 <= size; entries--, at += 12)
        if (read_integer(tiff + at, 2, big) == 0x0112)
            return read_integer(tiff + at + 8, 2, big);
    return 1;
}

// Finds what stb ignores in a JPEG: its orientation, which is returned, and a missing end.
static size_t inspect_jpeg(const char *path, const uint8_t *bytes, size_t size)
{
    enum {
        START_OF_SCAN = 0xda,
        EXIF = 0xe1
    };
    size_t orientation = 1, at = 2;
    while (at + 4 <= size && bytes[at] == 0xff && bytes[at + 1] != START_OF_SCAN) {
        size_t length = bytes[at + 1] == 0xff ? 1 : 2 + read_integer(bytes + at + 2, 2, true);
        if (bytes[at + 1] == EXIF && length >= 18 && at + length <= size &&
            memcmp(bytes + at + 4, "Exif\0", 6) == 0)
            orientation = exif_orientation(bytes + at + 10, length - 10);
        at += length;
    }
    if (at >= size || !memmem(bytes + at, size - at, "\xff\xd9", 2))
        die("%s is cut short: the JPEG has no end", path);
    return orientation;
}

static struct image turned(const struct pixel *stored, int width, int height, size_t orientation)
{
    bool transpose = orientation >= 5 && orientation <= 8;
    bool flip_x = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    bool flip_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    struct image image = transpose ? new_image(height, width) : new_image(width, height);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            int u = flip_x ? width - 1 - x : x, v = flip_y ? height - 1 - y : y;
            image.pixels[transpose ? u * height + v : v * width + u] = *stored++;
        }
    }
    return image;
}

static void check_size(const char *path, size_t width, size_t height)
{
    if (width > LONGEST_SIDE || height > LONGEST_SIDE || width * height > MOST_PIXELS)
        die("%s is too large: %zux%zu, and the limits are %d megapixels and %d a side", path, width,
            height, MOST_PIXELS >> 20, LONGEST_SIDE);
}

struct image load_image(const char *path)
{
    size_t size = check_input_file(path, MOST_MIB);
    uint8_t *bytes = read_file(path, size);
    if (!bytes)
        die("cannot read %s", path);
    bool png = size >= 4 && memcmp(bytes, "\x89PNG", 4) == 0;
    if (!png && !(bytes[0] == 0xff && bytes[1] == 0xd8))
        die("%s is not a PNG or a JPEG", path);

    // stb calls a very large PNG corrupt, so its header is read here.
    int width = 0, height = 0;
    if (png && size >= 24 && memcmp(bytes + 12, "IHDR", 4) == 0)
        check_size(path, read_integer(bytes + 16, 4, true), read_integer(bytes + 20, 4, true));
    else if (stbi_info_from_memory(bytes, (int)size, &width, &height, NULL))
        check_size(path, (size_t)width, (size_t)height);

    size_t orientation = png ? 1 : inspect_jpeg(path, bytes, size);
    void *stored = stbi_load_from_memory(bytes, (int)size, &width, &height, NULL, 4);
    if (!stored) {
        const char *reason = stbi_failure_reason();
        die("%s is a broken or unsupported %s (%s)", path, png ? "PNG" : "JPEG",
            reason && *reason ? reason : "cut short");
    }
    free(bytes);
    struct image image = turned(stored, width, height, orientation);
    stbi_image_free(stored);
    return image;
}
