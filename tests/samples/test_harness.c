// The flags and the pictures, through the programs themselves.
#include "command.h"

#include "image.h"

#include <stb_image_write.h>
#include <stdlib.h>

#define SMALL "--headless --frames 3 --size 160x90 "

static void bad_flags_get_a_message(void **state)
{
    (void)state;
    expect_run(0, "--image FILE", "clgl-particles --help");
    expect_run(2, "unknown argument '--fast'", "clgl-particles --fast");
    expect_run(0, "--steps N", "clgl-dilate -h");
    expect_run(2, "unknown argument '-x'", "clgl-particles --headless -x");
    expect_run(2, "unknown argument 'photo.png'", "clgl-particles photo.png --headless");
    expect_run(2, "unknown argument '--verify=1'", "clgl-particles --verify=1");
    expect_run(2, "unknown argument '--s'", "clgl-particles --s 1x1");
    expect_run(2, "--image needs a value", "clgl-particles --image=");
    expect_run(2, "--frames needs a value", "clgl-particles --frames");
    expect_run(2, "whole number from 1", "clgl-particles --frames 0");
    expect_run(2, "whole number from 1", "clgl-particles --frames=-3");
    expect_run(2, "whole number from 1", "clgl-particles --frames 12x");
    expect_run(2, "takes cl or gl", "clgl-particles --backend cuda");
    expect_run(2, "takes egl or glx", "clgl-particles --context x");
    expect_run(2, "takes WIDTHxHEIGHT", "clgl-particles --size 640");
    expect_run(2, "cannot write none/a.png", "clgl-dilate " SMALL "--screenshot none/a.png");
    expect_run(2, "--headless needs none", "env -u DISPLAY -u WAYLAND_DISPLAY clgl-particles");
}

static void gl_needs_no_cl_device(void **state)
{
    (void)state;
    const char *bare = "mkdir -p empty; env -u DISPLAY OCL_ICD_VENDORS=$PWD/empty "
                       "LD_LIBRARY_PATH='" LONE_LIBRARY "':$LD_LIBRARY_PATH";
    expect_run(0, "verify: ok", "%s clgl-heightfield " SMALL "--verify --backend gl", bare);
    expect_run(2, "--backend gl runs without", "%s clgl-heightfield " SMALL, bare);
}

// The screenshot shows the left half of the fixture, which the wind has not reached yet.
static void expect_upright(const char *program)
{
    expect_run(0, "3 frames", "%s " SMALL "--image " FILES "/rgb.png --screenshot shot.png",
               program);
    struct image shot = load_image("shot.png");
    assert_int_equal(shot.width, 160);
    assert_int_equal(shot.height, 90);
    struct pixel top = shot.pixels[25 * 160 + 35], bottom = shot.pixels[68 * 160 + 35];
    assert_true(top.r > 180 && top.g < 40 && top.b < 40);
    assert_true(bottom.b > 180 && bottom.r < 40 && bottom.g < 40);
    free(shot.pixels);
}

static void screenshots_show_the_picture(void **state)
{
    (void)state;
    expect_upright("clgl-particles");
    expect_upright("clgl-particles --no-raster");
    expect_upright("clgl-dilate --steps 1");
}

static void odd_sizes_verify(void **state)
{
    (void)state;
    const int sizes[][2] = {{1, 1}, {67, 3}};
    uint8_t pixels[67 * 3 * 4];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(i * i * 7);
    for (int i = 0; i < 4; i++) {
        const char *flags = SMALL "--verify --image odd.png --backend";
        assert_true(stbi_write_png("odd.png", sizes[i / 2][0], sizes[i / 2][1], 4, pixels, 0));
        expect_run(0, "verify: ok", "clgl-particles %s %s", flags, i % 2 ? "cl" : "gl");
        expect_run(0, "exactly", "clgl-dilate --steps 3 %s %s", flags, i % 2 ? "cl" : "gl");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_flags_get_a_message),
        cmocka_unit_test(gl_needs_no_cl_device),
        cmocka_unit_test(screenshots_show_the_picture),
        cmocka_unit_test(odd_sizes_verify),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
