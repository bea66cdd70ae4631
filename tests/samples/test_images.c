// The fixtures are 32x16: red, green, blue and white quarters in reading order, or a grey of 100.
#include "command.h"

#include "image.h"
#include "util.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The caller frees the bytes.
static uint8_t *read_fixture(const char *name, size_t *size)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", FILES, name);
    *size = check_input_file(path, 1);
    return read_file(path, *size);
}

static struct pixel colour_of(char letter, uint8_t alpha)
{
    if (letter == '-')
        return (struct pixel){100, 100, 100, alpha};
    return (struct pixel){strchr("rw", letter) ? 255 : 0, strchr("gw", letter) ? 255 : 0,
                          strchr("bw", letter) ? 255 : 0, alpha};
}

static void expect_quarters(const char *path, int width, const char *quarters, uint8_t alpha)
{
    struct image image = load_image(path);
    assert_int_equal(image.width, width);
    assert_int_equal(image.height, 32 * 16 / width);
    int slack = strstr(path, ".jpg") ? 4 : 0;
    for (int i = 0; i < 32 * 16; i++) {
        struct pixel seen = image.pixels[i];
        struct pixel right = colour_of(quarters[i / 256 * 2 + i % width * 2 / width], alpha);
        if (abs(seen.r - right.r) > slack || abs(seen.g - right.g) > slack ||
            abs(seen.b - right.b) > slack || seen.a != alpha)
            fail_msg("%s: pixel %d is %d %d %d %d", path, i, seen.r, seen.g, seen.b, seen.a);
    }
    free(image.pixels);
}

static void ordinary_files_load(void **state)
{
    (void)state;
    const char *colour[] = {FILES "/rgb.png",        FILES "/palette.png",  FILES "/16-bit.png",
                            FILES "/interlaced.png", FILES "/baseline.jpg", FILES "/cmyk.jpg",
                            FILES "/progressive.jpg"};
    for (size_t i = 0; i < COUNT(colour); i++)
        expect_quarters(colour[i], 32, "rgbw", 255);
    expect_quarters(FILES "/alpha.png", 32, "rgbw", 128);
    expect_quarters(FILES "/grey.png", 32, "----", 255);
    expect_quarters(FILES "/grey.jpg", 32, "----", 255);
    expect_quarters(FILES "/grey-alpha.png", 32, "----", 128);
}

static void write_with_exif(const char *path, const uint8_t tiff[22])
{
    size_t size;
    uint8_t *plain = read_fixture("baseline.jpg", &size), *bytes = allocate(size + 32, 1);
    const uint8_t head[] = {0xff, 0xd8, 0xff, 0xe1, 0, 30, 'E', 'x', 'i', 'f', 0, 0};
    memcpy(bytes, head, sizeof head);
    memcpy(bytes + 12, tiff, 22);
    memcpy(bytes + 34, plain + 2, size - 2);
    write_file(path, bytes, size + 32);
    free(bytes);
    free(plain);
}

static void exif_turns_the_picture(void **state)
{
    (void)state;
    const char *shown[] = {"rgbw", "grwb", "wbgr", "bwrg", "rbgw", "brwg", "wgbr", "gwrb"};
    for (uint8_t turn = 1; turn <= 8; turn++) {
        const uint8_t orders[][22] = {
            {'M', 'M', 0, 42, 0, 0, 0, 8, 0, 1, 1, 0x12, 0, 3, 0, 0, 0, 1, 0, turn},
            {'I', 'I', 42, 0, 8, 0, 0, 0, 1, 0, 0x12, 1, 3, 0, 1, 0, 0, 0, turn},
        };
        for (size_t i = 0; i < COUNT(orders); i++) {
            write_with_exif("turned.jpg", orders[i]);
            expect_quarters("turned.jpg", turn <= 4 ? 32 : 16, shown[turn - 1], 255);
        }
    }
    write_with_exif("turned.jpg", (const uint8_t[22]){'M', 'M', 0, 42, 255, 255, 255, 255});
    expect_quarters("turned.jpg", 32, "rgbw", 255);
}

static void expect_refusal(const char *path, const char *message)
{
    expect_run(2, message, "clgl-particles --headless --image %s", path);
    expect_run(2, message, "clgl-dilate --headless --image %s", path);
}

static void bad_files_get_a_message(void **state)
{
    (void)state;
    expect_refusal("missing.png", "cannot open missing.png: No such file");
    expect_refusal(".", "is a folder");
    write_file("bad.png", "", 0);
    expect_refusal("bad.png", "bad.png is empty");
    write_file("bad.png", "<html>", 6);
    expect_refusal("bad.png", "is not a PNG or a JPEG");

    size_t size;
    uint8_t *bytes = read_fixture("rgb.png", &size);
    write_file("bad.png", bytes, size / 2);
    expect_refusal("bad.png", "is a broken or unsupported PNG");
    bytes[17] = 1; // of the width
    write_file("bad.png", bytes, size);
    expect_refusal("bad.png", "is too large: 65568x16");
    bytes[17] = 0;
    bytes[18] = bytes[22] = 0x30;
    write_file("bad.png", bytes, size);
    expect_refusal("bad.png", "is too large: 12320x12304");
    free(bytes);

    bytes = read_fixture("progressive.jpg", &size);
    write_file("bad.jpg", bytes, size - 20);
    expect_refusal("bad.jpg", "is cut short");
    free(bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ordinary_files_load),
        cmocka_unit_test(exif_turns_the_picture),
        cmocka_unit_test(bad_files_get_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
