// A release gives GL what CL changed in that very object, and touches nothing else.
#include "fixture.h"

#include <string.h>

enum {
    SIDE = 16,
    TEXELS = SIDE * SIDE,
};

static const size_t origin[3] = {0}, one_texel[3] = {1, 1, 1};

static cl_mem share_buffer(GLuint name, cl_mem_flags flags)
{
    cl_mem mem = clCreateFromGLBuffer(fx.context, flags, name, NULL);
    assert_non_null(mem);
    return mem;
}

static cl_mem share_texture(GLenum target, GLuint name, cl_mem_flags flags)
{
    cl_mem mem = clCreateFromGLTexture(fx.context, flags, target, 0, name, NULL);
    assert_non_null(mem);
    return mem;
}

static void specify_texture(GLuint name, GLint format, uint32_t first)
{
    const uint32_t texels[TEXELS] = {first};
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, format, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

static GLuint make_texture(GLint format, uint32_t first)
{
    GLuint name;
    glGenTextures(1, &name);
    specify_texture(name, format, first);
    return name;
}

static uint32_t gl_texel(void)
{
    uint32_t texels[TEXELS];
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    return texels[0];
}

static uint32_t cl_texel(cl_mem image)
{
    uint32_t texel;
    CL(clEnqueueReadImage(fx.queue, image, CL_TRUE, origin, one_texel, 0, 0, &texel, 0, NULL,
                          NULL));
    return texel;
}

static void write_texel(cl_mem image, uint32_t texel)
{
    CL(clEnqueueWriteImage(fx.queue, image, CL_TRUE, origin, one_texel, 0, 0, &texel, 0, NULL,
                           NULL));
}

// These depths do not survive a trip through floats.
static void a_depth_image_that_cl_only_reads_keeps_every_bit(void **state)
{
    (void)state;
    require_layer();
    static const GLint formats[] = {GL_DEPTH_COMPONENT, GL_DEPTH_COMPONENT32};
    for (size_t i = 0; i < 4; i++) {
        uint32_t before[TEXELS], after[TEXELS];
        for (uint32_t j = 0; j < TEXELS; j++)
            before[j] = 0x9E3779B9u * (j + 1);
        GLuint name;
        glGenTextures(1, &name);
        glBindTexture(GL_TEXTURE_2D, name);
        glTexImage2D(GL_TEXTURE_2D, 0, formats[i / 2], SIDE, SIDE, 0, GL_DEPTH_COMPONENT,
                     GL_UNSIGNED_INT, before);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, before);
        cl_mem image =
            share_texture(GL_TEXTURE_2D, name, i % 2 ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY);
        acquire(image);
        release(image);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, after);
        assert_memory_equal(after, before, sizeof before);

        acquire(image);
        CL(clEnqueueFillImage(fx.queue, image, (float[4]){1, 1, 1, 1}, origin, one_texel, 0, NULL,
                              NULL));
        release(image);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, after);
        assert_int_equal(after[0] >> 16, 0xFFFF);
        CL(clReleaseMemObject(image));
    }
}

static void a_read_only_image_takes_what_the_host_writes(void **state)
{
    (void)state;
    require_layer();
    cl_mem image = share_texture(GL_TEXTURE_2D, make_texture(GL_RGBA8, 1), CL_MEM_READ_ONLY);
    cl_mem source = share_texture(GL_TEXTURE_2D, make_texture(GL_RGBA8, 3), CL_MEM_READ_ONLY);
    cl_mem plain = clCreateBuffer(fx.context, CL_MEM_COPY_HOST_PTR, 4, &(uint32_t){4}, NULL);
    cl_GLuint name;
    CL(clGetGLObjectInfo(image, NULL, &name));
    glBindTexture(GL_TEXTURE_2D, name);
    acquire(source);
    for (uint32_t value = 2; value <= 5; value++) {
        acquire(image);
        if (value == 2)
            write_texel(image, value);
        if (value == 3)
            CL(clEnqueueCopyImage(fx.queue, source, image, origin, origin, one_texel, 0, NULL,
                                  NULL));
        if (value == 4)
            CL(clEnqueueCopyBufferToImage(fx.queue, plain, image, 0, origin, one_texel, 0, NULL,
                                          NULL));
        if (value == 5) {
            uint32_t *map = clEnqueueMapImage(fx.queue, image, CL_TRUE, CL_MAP_WRITE, origin,
                                              one_texel, &(size_t){0}, NULL, 0, NULL, NULL, NULL);
            *map = value;
            CL(clEnqueueUnmapMemObject(fx.queue, image, map, 0, NULL, NULL));
        }
        release(image);
        assert_int_equal(gl_texel(), value);
    }
    CL(clReleaseMemObject(plain));
    CL(clReleaseMemObject(source));
    CL(clReleaseMemObject(image));
}

static void a_kernel_may_write_to_a_read_only_buffer(void **state)
{
    (void)state;
    require_layer();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_ONLY);
    round_trip(&buffer);
    assert_gl_has_it(&buffer);
    buffer_close(&buffer);
}

// CL writes every other byte, inside the map and on both sides of it. The host writes between.
static void the_host_and_cl_may_write_parts_of_a_persistent_map(void **state)
{
    (void)state;
    require_layer();
    if (!GLAD_GL_VERSION_4_4)
        skip();
    static const GLbitfield kinds[] = {GL_MAP_COHERENT_BIT, GL_MAP_FLUSH_EXPLICIT_BIT};
    const GLbitfield map_bits = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT;
    for (size_t which = 0; which < 4; which++) {
        const size_t kind = which % 2;
        uint8_t expected[300] = {0}, seen[sizeof expected];
        GLuint name;
        glGenBuffers(1, &name);
        glBindBuffer(GL_ARRAY_BUFFER, name);
        glBufferStorage(GL_ARRAY_BUFFER, sizeof expected, expected, map_bits | GL_MAP_COHERENT_BIT);
        cl_mem mem = share_buffer(name, which < 2 ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY);
        uint8_t *map = glMapBufferRange(GL_ARRAY_BUFFER, 100, 100, map_bits | kinds[kind]);
        for (uint8_t round = 1; round <= 2; round++) {
            acquire(mem);
            CL(clFinish(fx.queue));
            for (size_t i = 0; i < sizeof expected; i += 2) {
                expected[i] = round;
                CL(clEnqueueFillBuffer(fx.queue, mem, &round, 1, i, 1, 0, NULL, NULL));
            }
            for (size_t i = 1; i < 100; i += 2)
                map[i] = expected[100 + i] = round + 100;
            if (kinds[kind] == GL_MAP_FLUSH_EXPLICIT_BIT)
                glFlushMappedBufferRange(GL_ARRAY_BUFFER, 0, 100);
            release(mem);
            glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof seen, seen);
            assert_memory_equal(seen, expected, sizeof seen);
        }
        CL(clReleaseMemObject(mem));
    }
}

static void acquires_count_for_each_cl_mem_of_a_buffer(void **state)
{
    (void)state;
    require_layer();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    cl_mem second = share_buffer(buffer.name, CL_MEM_READ_WRITE);
    for (int i = 0; i < 2; i++) {
        gl_step(&buffer);
        acquire(buffer.mem);
        acquire(buffer.mem);
        release(second);
        CL(enqueue_step(&buffer, buffer.mem, NULL));
        release(buffer.mem);
        assert_gl_has_it(&buffer);
    }
    acquire(second);
    CL(enqueue_step(&buffer, second, NULL));
    CL(clReleaseMemObject(second));
    assert_gl_has_it(&buffer);
    round_trip(&buffer);
    assert_gl_has_it(&buffer);
    buffer_close(&buffer);
}

static void every_release_of_a_texture_shared_twice_reaches_gl(void **state)
{
    (void)state;
    require_layer();
    const GLuint name = make_texture(GL_RGBA8, 1);
    cl_mem first = share_texture(GL_TEXTURE_2D, name, CL_MEM_READ_WRITE);
    cl_mem second = share_texture(GL_TEXTURE_2D, name, CL_MEM_READ_WRITE);
    acquire(first);
    acquire(second);
    release(first);
    write_texel(second, 2);
    release(second);
    assert_int_equal(gl_texel(), 2);
    for (uint32_t value = 10; value <= 20; value += 10) {
        specify_texture(name, GL_RGBA8, value);
        acquire(first);
        acquire(first);
        write_texel(first, cl_texel(first) + 1);
        release(first);
        assert_int_equal(gl_texel(), value + 1);
    }
    specify_texture(name, GL_RGBA8, 30);
    CL(clReleaseMemObject(first));
    CL(clReleaseMemObject(second));
    assert_int_equal(gl_texel(), 30);
}

static void a_second_release_may_undo_the_first_of_a_converted_texture(void **state)
{
    (void)state;
    require_layer();
    const uint32_t opaque = 0xFF000000;
    const GLuint name = make_texture(GL_RGB8, 1);
    cl_mem first = share_texture(GL_TEXTURE_2D, name, CL_MEM_READ_WRITE);
    cl_mem second = share_texture(GL_TEXTURE_2D, name, CL_MEM_READ_WRITE);
    acquire(first);
    acquire(second);
    write_texel(first, opaque | 2);
    release(first);
    assert_int_equal(gl_texel(), opaque | 2);
    write_texel(second, opaque | 1);
    release(second);
    assert_int_equal(gl_texel(), opaque | 1);
    CL(clReleaseMemObject(first));
    CL(clReleaseMemObject(second));
}

static void a_buffer_texture_and_its_buffer_are_one_memory(void **state)
{
    (void)state;
    require_layer();
    skip_on_platform("rusticl"); // whose transfers count such an image's texels as bytes
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_BUFFER, name);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, buffer.name);
    cl_mem both[] = {buffer.mem, share_texture(GL_TEXTURE_BUFFER, name, CL_MEM_READ_WRITE)};
    CL(clEnqueueAcquireGLObjects(fx.queue, 2, both, 0, NULL, NULL));
    write_texel(both[1], buffer.expected[0] = 500);
    CL(enqueue_step(&buffer, both[0], NULL));
    assert_int_equal(cl_texel(both[1]), buffer.expected[0]);
    CL(clEnqueueReleaseGLObjects(fx.queue, 2, both, 0, NULL, NULL));
    assert_gl_has_it(&buffer);
    CL(clReleaseMemObject(both[1]));
    buffer_close(&buffer);
}

// One with an offset is a copy of its own, which must not undo the buffer's.
static void a_range_may_be_read_as_a_texture_while_its_buffer_is_written(void **state)
{
    (void)state;
    require_layer();
    if (!GLAD_GL_VERSION_4_3)
        skip();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_BUFFER, name);
    glTexBufferRange(GL_TEXTURE_BUFFER, GL_RGBA8, buffer.name, 256, 256);
    cl_mem both[] = {buffer.mem, share_texture(GL_TEXTURE_BUFFER, name, CL_MEM_READ_ONLY)};
    CL(clEnqueueAcquireGLObjects(fx.queue, 2, both, 0, NULL, NULL));
    assert_int_equal(cl_texel(both[1]), buffer.expected[64]);
    CL(enqueue_step(&buffer, both[0], NULL));
    CL(clEnqueueReleaseGLObjects(fx.queue, 2, both, 0, NULL, NULL));
    assert_gl_has_it(&buffer);
    CL(clReleaseMemObject(both[1]));
    buffer_close(&buffer);
}

static void a_display_list_takes_no_part_of_a_handoff(void **state)
{
    (void)state;
    require_layer();
    start_over(CONTEXT_COMPATIBILITY);
    for (int from_the_start = 0; from_the_start < 2; from_the_start++) {
        const GLuint name = make_texture(GL_RGBA8, 1), list = glGenLists(1);
        glNewList(list, GL_COMPILE);
        if (from_the_start) {
            close_cl();
            open_cl(fx.properties);
        }
        cl_mem image = share_texture(GL_TEXTURE_2D, name, CL_MEM_READ_WRITE);
        acquire(image);
        write_texel(image, cl_texel(image) + 10);
        release(image);
        glEndList();
        assert_int_equal(gl_texel(), 11);

        specify_texture(name, GL_RGBA8, 20);
        glCallList(list);
        acquire(image);
        assert_int_equal(cl_texel(image), 20);
        release(image);
        CL(clReleaseMemObject(image));
    }
}

// The compatibility profile takes any name, so the new buffer is sure to have the old one's.
static void a_name_that_is_used_again_is_another_buffer(void **state)
{
    (void)state;
    skip_on_inline(); // which has no copy to fall back on
    require_layer();
    start_over(CONTEXT_COMPATIBILITY);
    enum {
        RELEASED_BEFORE,
        RELEASED_AFTER,
        NEVER_RELEASED,
        SHARED_AGAIN,
        CASES
    };
    for (int which = 0; which < CASES; which++) {
        struct checked_buffer old, heir = {.expected = {42}};
        buffer_open(&old, CL_MEM_READ_WRITE);
        acquire(old.mem);
        CL(enqueue_step(&old, old.mem, NULL));
        glDeleteBuffers(1, &old.name);
        if (which == RELEASED_BEFORE)
            release(old.mem);
        heir.name = old.name;
        glBindBuffer(GL_ARRAY_BUFFER, heir.name);
        glBufferData(GL_ARRAY_BUFFER, BYTES, heir.expected, GL_STATIC_DRAW);
        if (which == SHARED_AGAIN) {
            heir.mem = share_buffer(heir.name, CL_MEM_READ_WRITE);
            round_trip(&heir);
            CL(clReleaseMemObject(heir.mem));
        }
        if (which == RELEASED_AFTER || which == SHARED_AGAIN) {
            release(old.mem);
            acquire(old.mem);
            assert_cl_has_it(&old, old.mem);
        }
        CL(clReleaseMemObject(old.mem));
        assert_gl_has_it(&heir);
    }
}

static void a_name_that_is_used_again_is_another_texture(void **state)
{
    (void)state;
    require_layer();
    start_over(CONTEXT_COMPATIBILITY);
    const GLuint name = make_texture(GL_RGBA8, 1);
    cl_mem image = share_texture(GL_TEXTURE_2D, name, CL_MEM_READ_WRITE);
    acquire(image);
    glDeleteTextures(1, &name);
    specify_texture(name, GL_RGBA8, 2);
    release(image);
    CL(clReleaseMemObject(image));
    assert_int_equal(gl_texel(), 2);
}

static void the_program_keeps_its_labels(void **state)
{
    (void)state;
    require_layer();
    if (!GLAD_GL_VERSION_4_3)
        skip();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    glObjectLabel(GL_BUFFER, buffer.name, -1, "particles");
    round_trip(&buffer);
    CL(clReleaseMemObject(buffer.mem));
    buffer.mem = share_buffer(buffer.name, CL_MEM_READ_WRITE);
    round_trip(&buffer);
    assert_gl_has_it(&buffer);
    char label[32];
    glGetObjectLabel(GL_BUFFER, buffer.name, sizeof label, NULL, label);
    assert_string_equal(label, "particles");
    buffer_close(&buffer);
}

// The old cl_mem is acquired at that time, or not.
static void a_texture_may_be_specified_and_shared_again(void **state)
{
    (void)state;
    require_layer();
    for (int acquired = 0; acquired < 2; acquired++) {
        const GLuint name = make_texture(GL_RGBA, 1);
        cl_mem old = share_texture(GL_TEXTURE_2D, name, CL_MEM_READ_WRITE);
        if (acquired)
            acquire(old);
        specify_texture(name, GL_RGBA8, 2);
        cl_mem image = share_texture(GL_TEXTURE_2D, name, CL_MEM_READ_WRITE);
        CL(clReleaseMemObject(old));
        acquire(image);
        write_texel(image, cl_texel(image) + 10);
        release(image);
        assert_int_equal(gl_texel(), 12);
        CL(clReleaseMemObject(image));
    }
}

static void a_refused_handoff_changes_nothing(void **state)
{
    (void)state;
    require_layer();
    struct checked_buffer buffers[2];
    buffer_open(&buffers[0], CL_MEM_READ_WRITE);
    buffer_open(&buffers[1], CL_MEM_READ_WRITE);
    const cl_mem both[] = {buffers[0].mem, buffers[1].mem};
    const cl_api_clEnqueueAcquireGLObjects calls[] = {clEnqueueAcquireGLObjects,
                                                      clEnqueueReleaseGLObjects};
    for (size_t i = 0; i < 2; i++) {
        assert_non_null(glMapBufferRange(GL_ARRAY_BUFFER, 0, BYTES, GL_MAP_READ_BIT));
        if (i == 0 || !is_inline()) // whose release does not touch the buffer
            assert_int_equal(calls[i](fx.queue, 2, both, 0, NULL, NULL), CL_INVALID_GL_OBJECT);
        glUnmapBuffer(GL_ARRAY_BUFFER);
        CL(calls[i](fx.queue, 2, both, 0, NULL, NULL));
        if (i == 0)
            CL(enqueue_step(&buffers[0], both[0], NULL));
    }
    assert_gl_has_it(&buffers[0]);
    buffer_close(&buffers[0]);
    buffer_close(&buffers[1]);
}

TOPIC(contents, TEST(a_depth_image_that_cl_only_reads_keeps_every_bit),
      TEST(a_read_only_image_takes_what_the_host_writes),
      TEST(a_kernel_may_write_to_a_read_only_buffer),
      TEST(the_host_and_cl_may_write_parts_of_a_persistent_map),
      TEST(acquires_count_for_each_cl_mem_of_a_buffer),
      TEST(every_release_of_a_texture_shared_twice_reaches_gl),
      TEST(a_second_release_may_undo_the_first_of_a_converted_texture),
      TEST(a_buffer_texture_and_its_buffer_are_one_memory),
      TEST(a_range_may_be_read_as_a_texture_while_its_buffer_is_written),
      TEST(a_display_list_takes_no_part_of_a_handoff),
      TEST(a_name_that_is_used_again_is_another_buffer),
      TEST(a_name_that_is_used_again_is_another_texture), TEST(the_program_keeps_its_labels),
      TEST(a_texture_may_be_specified_and_shared_again), TEST(a_refused_handoff_changes_nothing))
