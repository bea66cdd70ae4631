// The soft body's loading and physics, on the CPU reference that --verify ties the devices to.
#include "command.h"

#include "softbody.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BUNNY "/usr/share/glmark2/models/bunny.obj"

static const struct input no_hand = {.w = -1};

// A box of 1 by 0.16 by 0.22 in quads, whose faces count back from its last vertex.
static void print_box(FILE *file, double size, double offset, const char *end)
{
    static const char *const faces[] = {"-8 -7 -5 -6", "-4 -2 -1 -3", "-8 -4 -3 -7",
                                        "-6 -5 -1 -2", "-8 -6 -2 -4", "-7 -3 -1 -5"};
    for (int i = 0; i < 8; i++)
        fprintf(file, "v %.9g %.9g %.9g%s", (i & 1) * size, (i >> 1 & 1) * 0.16 * size,
                ((i >> 2) * 0.22 + offset) * size, end);
    for (size_t i = 0; i < COUNT(faces); i++)
        fprintf(file, "f %s%s", faces[i], end);
}

static struct lattice lattice_of(const char *path)
{
    struct mesh mesh = load_mesh(path);
    refine_mesh(&mesh, CELL);
    struct lattice lattice = build_lattice(&mesh);
    for (size_t i = 0; i < 8 * mesh.vertex_count; i++)
        assert_in_range(lattice.anchors[i / 8].masses[i % 8], 0, lattice.count - 1);
    free_mesh(&mesh);
    return lattice;
}

static struct lattice box_with(double size, const char *end, int copies, double apart,
                               const char *extra)
{
    FILE *file = fopen("box.obj", "wb");
    assert_non_null(file);
    for (int i = 0; i < copies; i++)
        print_box(file, size, i * apart, end);
    fputs(extra, file);
    fclose(file);
    return lattice_of("box.obj");
}

static void untidy_files_give_the_same_body(void **state)
{
    (void)state;
    struct lattice bodies[] = {
        box_with(1, "\n", 1, 0, ""),
        box_with(1, "\r\n", 1, 0, ""),
        box_with(1, " # a comment\n\t ", 1, 0, ""),
        box_with(1e-30, "\n", 1, 0, ""),
        box_with(1e30, "\n", 1, 0, ""),
        box_with(1, "\n", 3, 0, ""),
        box_with(1, "\n", 1, 0, "v 90 0 0\nv 7 7 7\nf 1 1 1\nf 1 2 2\nf 1 2 9\nl 1 10\np 10\n"),
    };
    for (size_t i = 0; i < COUNT(bodies); i++) {
        assert_int_equal(bodies[i].count, 22 * 6 * 6);
        free_lattice(&bodies[i]);
    }
}

static float mean_height(const struct mass *masses, int count)
{
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += masses[i].position.y;
    return sum / (float)count;
}

// The worst stretch or squash of a spring across a cell. A cell turned inside out would show.
static float worst_strain(const struct lattice *body)
{
    float worst = 0;
    for (int i = 18 * body->count; i < DIRECTIONS * body->count; i++) {
        if (body->links[i] < 0)
            continue;
        vec3 span =
            sub(body->masses[i % body->count].position, body->masses[body->links[i]].position);
        float strain = fabsf(length(span) / (CELL * sqrtf(3)) - 1);
        assert_true(isfinite(strain));
        worst = fmaxf(worst, strain);
    }
    return worst;
}

static void simulate(struct lattice *body, int frames, struct input hand)
{
    for (int frame = 0; frame < frames; frame++)
        step_on_cpu(body, body->masses, hand);
}

static void expect_comes_to_lie(struct lattice body)
{
    simulate(&body, 120, no_hand);
    assert_true(worst_strain(&body) < 0.1f);
    assert_true(fabsf(mean_height(body.masses, body.count)) < 0.25f);
    free_lattice(&body);
}

static void odd_shapes_are_stable(void **state)
{
    (void)state;
    expect_comes_to_lie(box_with(1, "\n", 2, 1.5, ""));
    expect_comes_to_lie(box_with(1, "\n", 0, 0, "\xef\xbb\xbfv 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3"));
    expect_comes_to_lie(box_with(1, "\n", 0, 0, "v 0 0 0\nv 1 0 0\nv 1 0 1e-6\nf 1 2 3\n"));
}

static void a_wild_drag_does_no_harm(void **state)
{
    (void)state;
    struct lattice body = box_with(1, "\n", 1, 0, "");
    simulate(&body, 90, (struct input){0, 2, 0, 0});
    assert_true(fabsf(body.masses[0].position.y - 2) < 0.4f);
    for (int i = 0; i < 6; i++)
        simulate(&body, 15, (struct input){i % 2 ? 50 : -50, i % 3 ? 0 : 3, 0, 0});
    simulate(&body, 120, no_hand);
    expect_comes_to_lie(body);
}

static void the_bunny_bounces_and_keeps_its_shape(void **state)
{
    (void)state;
    if (access(BUNNY, R_OK) != 0)
        skip();
    struct lattice body = lattice_of(BUNNY);
    float dropped = mean_height(body.masses, body.count);
    simulate(&body, 31, no_hand);
    float squashed = mean_height(body.masses, body.count);
    simulate(&body, 16, no_hand);
    assert_true(squashed < dropped - 0.5f);
    assert_true(mean_height(body.masses, body.count) > squashed + 0.12f);
    assert_true(worst_strain(&body) < 0.15f);
    free_lattice(&body);
}

static void expect_refusal(const char *text, const char *message)
{
    write_file("bad.obj", text, strlen(text));
    expect_run(2, message, "clgl-softbody --headless --mesh bad.obj");
}

static void bad_files_get_a_message(void **state)
{
    (void)state;
    expect_run(2, "cannot open missing.obj", "clgl-softbody --headless --mesh missing.obj");
    expect_refusal("", "bad.obj is empty");
    expect_refusal("Dear reader, this is no mesh at all.\n", "bad.obj");
    expect_refusal("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n", "cannot read bad.obj");
    expect_refusal("v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "has no faces");
    expect_refusal("v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n", "not a finite number");
    const char ply[] = "ply\nformat ascii 1.0\nelement vertex 30\nproperty float x\n"
                       "property float y\nproperty float z\nelement face 10\n"
                       "property list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n";
    write_file("bad.ply", ply, 60);
    expect_run(2, "bad.ply is cut short", "clgl-softbody --headless --mesh bad.ply");
    write_file("bad.ply", ply, strlen(ply));
    expect_run(2, "bad.ply", "clgl-softbody --headless --mesh bad.ply");
    assert_int_equal(truncate("bad.obj", 300 << 20), 0);
    expect_run(2, "the limit is 256 MiB", "clgl-softbody --headless --mesh bad.obj");
    unlink("bad.obj");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(untidy_files_give_the_same_body),
        cmocka_unit_test(odd_shapes_are_stable),
        cmocka_unit_test(a_wild_drag_does_no_harm),
        cmocka_unit_test(the_bunny_bounces_and_keeps_its_shape),
        cmocka_unit_test(bad_files_get_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
