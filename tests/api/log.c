// The log's callback, its lines about objects, and the mistakes that CLGL_DEBUG reports.
#include "checked_image.h"
#include "checked_patterns.h"
#include "suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct heard {
    size_t count;
    struct {
        clgl_log_level level;
        char text[1024];
    } lines[64];
} heard;

static void hear(clgl_log_level level, const char *message, void *user)
{
    struct heard *log = user;
    REQUIRE(log->count < COUNT(log->lines), "the log goes on and on: %s", message);
    log->lines[log->count].level = level;
    snprintf(log->lines[log->count++].text, sizeof log->lines->text, "%s", message);
}

static void listen_afresh(void)
{
    heard.count = 0;
    clgl_set_log_callback(hear, &heard);
}

static int stop_listening(void **state)
{
    clgl_set_log_callback(NULL, NULL);
    return tear_down(state);
}

// Requires that one line has been heard since the last call.
__attribute__((format(PRINTF_STYLE, 2, 3))) static void expect(clgl_log_level level,
                                                               const char *format, ...)
{
    char part[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(part, sizeof part, format, arguments);
    va_end(arguments);
    REQUIRE(heard.count == 1, "%zu lines, where one should say \"%s\"", heard.count, part);
    REQUIRE_TEXT(heard.lines[0].text, part);
    assert_int_equal(heard.lines[0].level, level);
    heard.count = 0;
}

static void expect_silence(void)
{
    REQUIRE(heard.count == 0, "the log says: %s", heard.lines[0].text);
}

static char *output_of_opening(void)
{
    struct cl_side cl;
    capture_begin();
    const clgl_status status = cl_side_try_open(&cl, NULL);
    char *text = capture_end();
    assert_int_equal(status, CLGL_OK);
    cl_side_close(&cl);
    return text;
}

static void the_callback_gets_what_would_be_printed(UNUSED void **state)
{
    set_variable("CLGL_LOG", NULL);
    listen_afresh();
    char *printed = output_of_opening();
    assert_string_equal(printed, "");
    free(printed);
    const size_t count = heard.count;
    assert_true(count >= 3);

    clgl_set_log_callback(NULL, NULL);
    set_variable("CLGL_LOG", "info");
    printed = output_of_opening();
    assert_int_equal(heard.count, count);
    for (size_t i = 0; i < count; i++) {
        char line[1100];
        snprintf(line, sizeof line, "clgl: info: %s\n", heard.lines[i].text);
        REQUIRE_TEXT(printed, line);
    }
    free(printed);

    set_variable("CLGL_LOG", "warning");
    printed = output_of_opening();
    assert_string_equal(printed, "");
    free(printed);
}

static void an_object_is_named_once_with_its_levels(UNUSED void **state)
{
    struct cl_side cl;
    cl_side_open_unforced(&cl, NULL);
    const bool has_choice = clgl_default_route(cl.bridge) != CLGL_ROUTE_COPY;
    if (!has_choice)
        cl_side_close(&cl);
    skip_unless(has_choice, "a route other than copy");
    listen_afresh();
    check_round_trip(&cl, CREATED);
    expect_silence();

    clgl_use use = {0};
    clgl_object_desc desc = {.kind = CLGL_TEXTURE,
                             .format = GL_RGBA8,
                             .width = 64,
                             .height = 64,
                             .levels = CLGL_ALL_LEVELS,
                             .route = CLGL_ROUTE_COPY};
    OK(clgl_create_object(cl.bridge, &desc, &use.object));
    const GLuint name = clgl_gl_name(use.object);
    expect(CLGL_LOG_INFO, "levels 0 to 6 of GL texture %u are on copy/finish, and not %s: ", name,
           clgl_route_name(clgl_default_route(cl.bridge)));

    desc = (clgl_object_desc){.kind = CLGL_TEXTURE,
                              .gl_name = name,
                              .target = GL_TEXTURE_2D,
                              .level = 2,
                              .route = CLGL_ROUTE_COPY};
    OK(clgl_create_object(cl.bridge, &desc, &use.object));
    expect(CLGL_LOG_INFO, "level 2 of GL texture %u is on copy/finish", name);
    OK(clgl_refresh(use.object));
    OK(clgl_acquire(cl.bridge, &use, 1));
    OK(clgl_release(cl.bridge, &use, 1));
    expect_silence();
    cl_side_close(&cl);
}

static void open_debugging(struct cl_side *cl, bool forced)
{
    set_variable("CLGL_DEBUG", "1");
    listen_afresh();
    (forced ? cl_side_open : cl_side_open_unforced)(cl, NULL);
    // It says when a forced route hides a mistake from it.
    size_t warnings = 0;
    for (size_t i = 0; i < heard.count; i++)
        warnings += heard.lines[i].level == CLGL_LOG_WARNING;
    assert_int_equal(warnings, clgl_default_route(cl->bridge) != CLGL_ROUTE_COPY);
    heard.count = 0;
}

static void fill(const struct cl_side *cl, clgl_object *object, size_t offset, uint8_t value)
{
    CL(clEnqueueFillBuffer(cl->queue, clgl_mem(object), &value, 1, offset, 4, 0, NULL, NULL));
}

static void paint(const struct cl_side *cl, clgl_object *object, size_t x, size_t y)
{
    CL(clEnqueueWriteImage(cl->queue, clgl_mem(object), CL_TRUE, (size_t[]){x, y, 0},
                           (size_t[]){1, 1, 1}, 0, 0, (uint8_t[]){1, 2, 3, 4}, 0, NULL, NULL));
}

static void a_write_under_read_is_reported(void **state)
{
    struct cl_side cl;
    open_debugging(&cl, true);
    struct checked_buffer buffers[] = {buffer_create(&cl, ARGUMENT(enum origin), 1000),
                                       buffer_create(&cl, ARGUMENT(enum origin), 1000)};
    heard.count = 0;
    for (int round = 0; round < 2; round++) {
        buffers[0].use.access = buffers[1].use.access = CLGL_READ;
        buffers_acquire(buffers, 2);
        cl_step(&cl, clgl_mem(buffers[1].object), 400, 100, 7, false);
        buffers_release(buffers, 2);
    }
    expect(CLGL_LOG_ERROR, "CL wrote to GL buffer %u, first at byte 400, under CLGL_READ",
           clgl_gl_name(buffers[1].object));
    buffer_destroy(&buffers[0]);
    buffer_destroy(&buffers[1]);
    cl_side_close(&cl);
    expect_silence();
}

static void a_report_names_the_level_and_the_texel(UNUSED void **state)
{
    struct cl_side cl;
    open_debugging(&cl, true);
    clgl_use use = {.access = CLGL_READ};
    const clgl_object_desc desc = {
        .kind = CLGL_TEXTURE, .format = GL_RGBA8, .width = 32, .height = 32, .levels = 3};
    OK(clgl_create_object(cl.bridge, &desc, &use.object));
    heard.count = 0;
    OK(clgl_acquire(cl.bridge, &use, 1));
    paint(&cl, clgl_level(use.object, 1), 5, 9);
    OK(clgl_release(cl.bridge, &use, 1));
    expect(CLGL_LOG_ERROR, "level 1 of GL texture %u, first at texel (5, 9, 0), under CLGL_READ",
           clgl_gl_name(use.object));
    cl_side_close(&cl);
}

static void a_write_without_an_acquire_is_reported(UNUSED void **state)
{
    struct cl_side cl;
    clgl_use use = {0};
    clgl_object *never = NULL, *texture = NULL;
    open_debugging(&cl, false);
    OK(clgl_create_buffer(cl.bridge, 64, NULL, &use.object));

    // The late write is of the very bytes that are there.
    for (int round = 0; round < 3; round++) {
        OK(clgl_acquire(cl.bridge, &use, 1));
        fill(&cl, use.object, 8, 0);
        OK(clgl_release(cl.bridge, &use, 1));
        if (round == 0)
            expect_silence();
        fill(&cl, use.object, 8, 0);
    }
    expect(CLGL_LOG_ERROR, "GL buffer %u, first at byte 8, without an acquire",
           clgl_gl_name(use.object));

    OK(clgl_create_buffer(cl.bridge, 64, NULL, &never));
    GLuint name = clgl_gl_name(never);
    fill(&cl, never, 60, 0);
    clgl_destroy_object(never);
    expect(CLGL_LOG_ERROR, "GL buffer %u, first at byte 60, without an acquire", name);

    OK(clgl_create_texture(cl.bridge, GL_RGBA8, 8, 8, 0, &texture));
    name = clgl_gl_name(texture);
    paint(&cl, texture, 7, 2);
    cl_side_close(&cl);
    expect(CLGL_LOG_ERROR, "GL texture %u, first at texel (7, 2, 0), without an acquire", name);
}

static void a_write_that_depends_on_what_is_there_is_reported(UNUSED void **state)
{
    struct cl_side cl;
    clgl_object *from = NULL, *to = NULL;
    float value = 0;
    open_debugging(&cl, false);
    OK(clgl_create_buffer(cl.bridge, 64, NULL, &from));
    OK(clgl_create_buffer(cl.bridge, 64, NULL, &to));
    CL(clEnqueueCopyBuffer(cl.queue, clgl_mem(from), clgl_mem(to), 0, 0, 64, 0, NULL, NULL));
    clgl_destroy_object(to);
    expect(CLGL_LOG_ERROR, "without an acquire");

    cl_read(&cl, clgl_mem(from), 0, sizeof value, &value);
    value += 0.001F;
    CL(clEnqueueWriteBuffer(cl.queue, clgl_mem(from), CL_TRUE, 0, sizeof value, &value, 0, NULL,
                            NULL));
    clgl_destroy_object(from);
    expect(CLGL_LOG_ERROR, "without an acquire");
    cl_side_close(&cl);
}

static void a_write_outside_the_range_is_reported(UNUSED void **state)
{
    struct cl_side cl;
    open_debugging(&cl, false);
    for (size_t offset = 12; offset <= 32; offset += 20) {
        clgl_use use = {.offset = 16, .size = 16};
        OK(clgl_create_buffer(cl.bridge, 64, NULL, &use.object));
        OK(clgl_acquire(cl.bridge, &use, 1));
        fill(&cl, use.object, offset, 0);
        OK(clgl_release(cl.bridge, &use, 1));
        expect(CLGL_LOG_ERROR, "GL buffer %u, first at byte %zu, outside the acquired range",
               clgl_gl_name(use.object), offset);
    }
    cl_side_close(&cl);
}

static void a_write_to_a_slot_out_of_turn_is_reported(UNUSED void **state)
{
    struct cl_side cl;
    clgl_ring *ring = NULL;
    clgl_slot slot;
    open_debugging(&cl, false);
    OK(clgl_create_ring(cl.bridge, &(clgl_ring_desc){.object.size = 64, .depth = 2}, &ring));
    for (int frame = 0; frame < 3; frame++) {
        expect_silence();
        OK(clgl_ring_begin_fill(ring, 0, &slot));
        fill(&cl, slot.object, 0, 1);
        OK(clgl_ring_end_fill(ring));
        OK(clgl_ring_begin_draw(ring, 0, &slot));
        if (frame == 0)
            fill(&cl, slot.object, 4, 1);
        OK(clgl_ring_end_draw(ring));
    }
    expect(CLGL_LOG_ERROR, "GL buffer %u, first at byte 4, without", clgl_gl_name(slot.object));
    cl_side_close(&cl);
}

static void a_right_program_hears_of_no_mistake(void **state)
{
    struct cl_side cl;
    struct checked_ring ring;
    open_debugging(&cl, ARGUMENT(bool));
    for (enum origin origin = CREATED; origin <= WRAPPED; origin++) {
        struct checked_buffer buffer = buffer_create(&cl, origin, 2000);
        for (clgl_access access = CLGL_READ_WRITE; access <= CLGL_OVERWRITE; access++) {
            buffer_gl_step(&buffer);
            buffer_acquire(&buffer, access, 100 * (size_t)access, 500);
            buffer_cl_step(&buffer);
            buffer_release(&buffer);
        }
        if (origin == CREATED)
            buffer_resize(&buffer, 3000);
        buffer_round(&buffer);
        buffer_finish(&buffer);
    }
    struct checked_image image = image_wrap(&cl, GL_RGBA8, odd_plane);
    image_round(&image);
    image_finish(&image);
    checked_ring_open(&ring, &cl, 2, CLGL_READ_WRITE);
    for (int frame = 0; frame < 5; frame++) {
        checked_ring_fill(&ring, false);
        checked_ring_draw(&ring, false);
    }
    checked_ring_close(&ring);
    cl_side_close(&cl);
    for (size_t i = 0; i < heard.count; i++)
        REQUIRE(heard.lines[i].level != CLGL_LOG_ERROR, "%s", heard.lines[i].text);
}

static void without_a_callback_a_mistake_is_printed(UNUSED void **state)
{
    struct cl_side cl;
    clgl_object *object = NULL;
    char line[100];
    open_debugging(&cl, false);
    clgl_set_log_callback(NULL, NULL);
    set_variable("CLGL_LOG", NULL);
    OK(clgl_create_buffer(cl.bridge, 64, NULL, &object));
    snprintf(line, sizeof line, "clgl: error: CL wrote to GL buffer %u,", clgl_gl_name(object));
    fill(&cl, object, 0, 1);
    capture_begin();
    clgl_destroy_object(object);
    char *printed = capture_end();
    REQUIRE_TEXT(printed, line);
    free(printed);
    cl_side_close(&cl);
}

// clang-format off
#define HEARD(function, value) \
    {#function "/" #value, function, NULL, stop_listening, (void *)(intptr_t)(value)}
#define HEARD_ONCE(function) {#function, function, NULL, stop_listening, NULL}
// clang-format on

TOPIC(log, HEARD_ONCE(the_callback_gets_what_would_be_printed),
      HEARD_ONCE(an_object_is_named_once_with_its_levels),
      HEARD(a_write_under_read_is_reported, CREATED),
      HEARD(a_write_under_read_is_reported, WRAPPED),
      HEARD_ONCE(a_report_names_the_level_and_the_texel),
      HEARD_ONCE(a_write_without_an_acquire_is_reported),
      HEARD_ONCE(a_write_that_depends_on_what_is_there_is_reported),
      HEARD_ONCE(a_write_outside_the_range_is_reported),
      HEARD_ONCE(a_write_to_a_slot_out_of_turn_is_reported),
      HEARD(a_right_program_hears_of_no_mistake, true),
      HEARD(a_right_program_hears_of_no_mistake, false),
      HEARD_ONCE(without_a_callback_a_mistake_is_printed));
