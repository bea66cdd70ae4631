#include "fixture.h"

#include <string.h>

enum {
    WIDTH = 7,
    ROWS = 7, // a cube's faces are square
    LAYERS = 3,
    TEXELS = WIDTH * ROWS * LAYERS,
};

static const struct shape {
    GLenum target;
    cl_gl_object_type gl_type;
    cl_mem_object_type cl_type;
    GLsizei height, depth;
    GLint level;
} shapes[] = {
    {GL_TEXTURE_2D, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D, ROWS, 1, 0},
    {GL_TEXTURE_3D, CL_GL_OBJECT_TEXTURE3D, CL_MEM_OBJECT_IMAGE3D, ROWS, LAYERS, 0},
    {GL_TEXTURE_2D, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D, ROWS, 1, 1},
    {GL_TEXTURE_1D, CL_GL_OBJECT_TEXTURE1D, CL_MEM_OBJECT_IMAGE1D, 1, 1, 0},
    {GL_TEXTURE_1D_ARRAY, CL_GL_OBJECT_TEXTURE1D_ARRAY, CL_MEM_OBJECT_IMAGE1D_ARRAY, ROWS, 1, 0},
    {GL_TEXTURE_2D_ARRAY, CL_GL_OBJECT_TEXTURE2D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY, ROWS, LAYERS,
     0},
    {GL_TEXTURE_RECTANGLE, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D, ROWS, 1, 0},
    {GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D, ROWS, 1, 0},
    {GL_TEXTURE_BUFFER, CL_GL_OBJECT_TEXTURE_BUFFER, CL_MEM_OBJECT_IMAGE1D_BUFFER, 1, 1, 0},
};
static const struct shape *const flat = &shapes[0], *const solid = &shapes[1];

static uint32_t texels[TEXELS];

// RGBA8, with `texels` in it. It is left bound, and incomplete where the target allows.
static GLuint make_texture(const struct shape *shape)
{
    for (uint32_t i = 0; i < TEXELS; i++)
        texels[i] = 0x9E3779B9u * (i + 1);
    GLenum target = shape->target;
    GLuint name, buffer;
    glGenTextures(1, &name);
    glBindTexture(target == GL_TEXTURE_CUBE_MAP_NEGATIVE_Y ? GL_TEXTURE_CUBE_MAP : target, name);
    if (target == GL_TEXTURE_BUFFER) {
        glGenBuffers(1, &buffer);
        glBindBuffer(target, buffer);
        glBufferData(target, WIDTH * sizeof *texels, texels, GL_STATIC_DRAW);
        glTexBuffer(target, GL_RGBA8, buffer);
    } else if (target == GL_TEXTURE_1D) {
        glTexImage1D(target, 0, GL_RGBA8, WIDTH, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    } else if (shape->depth > 1) {
        glTexImage3D(target, 0, GL_RGBA8, WIDTH, ROWS, LAYERS, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     texels);
    } else {
        if (shape->level)
            glTexImage2D(target, 0, GL_RGBA8, 2 * WIDTH, 2 * ROWS, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                         NULL);
        glTexImage2D(target, shape->level, GL_RGBA8, WIDTH, ROWS, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     texels);
    }
    return name;
}

static size_t bytes_of(const struct shape *shape)
{
    return WIDTH * (size_t)shape->height * (size_t)shape->depth * sizeof *texels;
}

static void assert_cl_has_texels(cl_mem image, const struct shape *shape)
{
    const size_t origin[3] = {0}, all[3] = {WIDTH, (size_t)shape->height, (size_t)shape->depth};
    uint32_t seen[TEXELS];
    CL(clEnqueueReadImage(fx.queue, image, CL_TRUE, origin, all, 0, 0, seen, 0, NULL, NULL));
    assert_memory_equal(seen, texels, bytes_of(shape));
}

static void write_one_texel(cl_mem image)
{
    const size_t origin[3] = {2, 0, 0}, one[3] = {1, 1, 1};
    texels[2] = ~texels[2];
    CL(clEnqueueWriteImage(fx.queue, image, CL_TRUE, origin, one, 0, 0, &texels[2], 0, NULL, NULL));
}

static void assert_gl_has_texels(const struct shape *shape)
{
    uint32_t seen[TEXELS];
    if (shape->target == GL_TEXTURE_BUFFER)
        glGetBufferSubData(shape->target, 0, (GLsizeiptr)bytes_of(shape), seen);
    else
        glGetTexImage(shape->target, shape->level, GL_RGBA, GL_UNSIGNED_BYTE, seen);
    assert_memory_equal(seen, texels, bytes_of(shape));
}

static void exchange(cl_mem image, const struct shape *shape)
{
    assert_non_null(image);
    assert_int_equal(mem_uint(image, CL_MEM_TYPE), shape->cl_type);
    acquire(image);
    assert_cl_has_texels(image, shape);
    write_one_texel(image);
    release(image);
}

static void assert_names(cl_mem image, cl_gl_object_type expected_type, GLuint expected_name)
{
    cl_gl_object_type type;
    cl_GLuint name;
    CL(clGetGLObjectInfo(image, &type, &name));
    assert_int_equal(type, expected_type);
    assert_int_equal(name, expected_name);
}

static GLint texture_info(cl_mem image, cl_gl_texture_info name)
{
    GLint value;
    CL(clGetGLTextureInfo(image, name, sizeof value, &value, NULL));
    return value;
}

// Write-only, which must still keep the texels that CL leaves alone.
static void every_target_crosses_both_ways(void **state)
{
    (void)state;
    require_layer();
    for (const struct shape *shape = shapes; shape < shapes + sizeof shapes / sizeof *shapes;
         shape++) {
        if (shape->target == GL_TEXTURE_BUFFER)
            skip_on_platform("rusticl"); // whose transfers count such an image's texels as bytes
        GLuint name = make_texture(shape);
        cl_mem image = clCreateFromGLTexture(fx.context, CL_MEM_WRITE_ONLY, shape->target,
                                             shape->level, name, NULL);
        exchange(image, shape);
        assert_gl_has_texels(shape);
        assert_names(image, shape->gl_type, name);
        assert_int_equal(texture_info(image, CL_GL_TEXTURE_TARGET), shape->target);
        assert_int_equal(texture_info(image, CL_GL_MIPMAP_LEVEL), shape->level);
        assert_int_equal(mem_uint(image, CL_MEM_FLAGS), CL_MEM_WRITE_ONLY);
        CL(clReleaseMemObject(image));
    }
}

static void the_calls_of_opencl_1_1_take_their_own_targets(void **state)
{
    (void)state;
    require_layer();
    const cl_api_clCreateFromGLTexture2D calls[] = {clCreateFromGLTexture2D,
                                                    clCreateFromGLTexture3D};
    for (size_t i = 0; i < 2; i++) {
        const struct shape *shape = i ? solid : flat;
        GLuint name = make_texture(shape);
        assert_refused(calls[!i](fx.context, 0, shape->target, 0, name, &error), CL_INVALID_VALUE);
        cl_mem image = calls[i](fx.context, CL_MEM_READ_WRITE, shape->target, 0, name, NULL);
        exchange(image, shape);
        assert_gl_has_texels(shape);
        CL(clReleaseMemObject(image));
    }
}

static GLuint make_renderbuffer(GLsizei samples)
{
    GLuint name;
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, GL_RGBA8, WIDTH, ROWS);
    return name;
}

static void a_renderbuffer_crosses_both_ways(void **state)
{
    (void)state;
    require_layer();
    GLuint name = make_renderbuffer(0), framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
    cl_mem image = clCreateFromGLRenderbuffer(fx.context, CL_MEM_READ_WRITE, name, NULL);
    glClearColor(1, 0, 1, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    for (size_t i = 0; i < TEXELS; i++)
        memcpy(&texels[i], "\xFF\x00\xFF", sizeof *texels);
    exchange(image, flat);

    uint32_t seen[TEXELS];
    glReadPixels(0, 0, WIDTH, ROWS, GL_RGBA, GL_UNSIGNED_BYTE, seen);
    assert_memory_equal(seen, texels, bytes_of(flat));
    assert_names(image, CL_GL_OBJECT_RENDERBUFFER, name);
    size_t size;
    assert_int_equal(clGetGLTextureInfo(image, CL_GL_MIPMAP_LEVEL, 0, NULL, &size),
                     CL_INVALID_GL_OBJECT);
    CL(clReleaseMemObject(image));
}

// OpenCL 1.2 has no read-write images, so programs share a texture once for each access.
static void a_texture_shared_twice_is_one_image(void **state)
{
    (void)state;
    require_layer();
    GLuint name = make_texture(flat);
    cl_mem both[] = {
        clCreateFromGLTexture(fx.context, CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 0, name, NULL),
        clCreateFromGLTexture(fx.context, CL_MEM_READ_ONLY, GL_TEXTURE_2D, 0, name, NULL),
    };
    CL(clEnqueueAcquireGLObjects(fx.queue, 2, both, 0, NULL, NULL));
    write_one_texel(both[0]);
    assert_cl_has_texels(both[1], flat);
    CL(clEnqueueReleaseGLObjects(fx.queue, 2, both, 0, NULL, NULL));
    assert_gl_has_texels(flat);

    CL(clReleaseMemObject(both[0]));
    acquire(both[1]);
    exchange(both[1], flat);
    assert_gl_has_texels(flat);
    CL(clReleaseMemObject(both[1]));
}

static void a_shared_buffer_makes_an_image(void **state)
{
    (void)state;
    require_layer();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    cl_image_desc desc = {
        .image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = WIDTH, .buffer = buffer.mem};
    cl_mem image =
        clCreateImage(fx.context, 0, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, &desc, NULL, NULL);
    acquire(buffer.mem);
    CL(clReleaseMemObject(buffer.mem));
    memcpy(texels, buffer.expected, sizeof texels);
    assert_cl_has_texels(image, &(struct shape){.height = 1, .depth = 1});
    CL(clReleaseMemObject(image));
}

// Where it is in imported memory, the driver would make an image that nothing can use.
static void a_huge_buffer_makes_an_image_or_says_why_not(void **state)
{
    (void)state;
    require_layer();
    const struct shape line = {.height = 1, .depth = 1};
    GLuint name;
    glGenBuffers(1, &name);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferData(GL_ARRAY_BUFFER, 65 << 20, NULL, GL_DYNAMIC_DRAW);
    memset(texels, 0x3C, sizeof texels);
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof texels, texels);
    cl_mem mem = clCreateFromGLBuffer(fx.context, CL_MEM_READ_WRITE, name, NULL);
    assert_non_null(mem);

    const cl_image_desc desc = {
        .image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = WIDTH, .buffer = mem};
    cl_int error;
    cl_mem image = clCreateImage(fx.context, 0, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, &desc,
                                 NULL, &error);
    if (image) {
        acquire(mem);
        assert_cl_has_texels(image, &line);
        release(mem);
        CL(clReleaseMemObject(image));
    } else {
        assert_true(GLAD_GL_EXT_semaphore_fd);
        assert_int_equal(error, CL_INVALID_OPERATION);
        assert_non_null(strstr(fx.message, "CLGL_LAYER_ROUTE=copy"));
    }
    CL(clReleaseMemObject(mem));
}

static void assert_texture_refused(GLenum target, GLint level, GLuint name, cl_int code)
{
    assert_refused(clCreateFromGLTexture(fx.context, 0, target, level, name, &error), code);
}

static void bad_images_are_refused(void **state)
{
    (void)state;
    require_layer();
    GLuint name = make_texture(flat);
    assert_texture_refused(GL_TEXTURE_CUBE_MAP, 0, name, CL_INVALID_VALUE);
    assert_texture_refused(GL_TEXTURE_2D_MULTISAMPLE, 0, name,
                           is_inline() ? CL_INVALID_GL_OBJECT : CL_INVALID_VALUE);
    assert_texture_refused(GL_TEXTURE_3D, 0, name, CL_INVALID_GL_OBJECT);
    assert_texture_refused(GL_TEXTURE_2D, 0, 0, CL_INVALID_GL_OBJECT);
    assert_texture_refused(GL_TEXTURE_2D, 0, 54321, CL_INVALID_GL_OBJECT);
    assert_texture_refused(GL_TEXTURE_2D, 2, name, CL_INVALID_GL_OBJECT);
    assert_texture_refused(GL_TEXTURE_2D, 3, name, CL_INVALID_MIP_LEVEL);
    assert_texture_refused(GL_TEXTURE_2D, 30, name, CL_INVALID_MIP_LEVEL);
    assert_texture_refused(GL_TEXTURE_2D, -1, name, CL_INVALID_MIP_LEVEL);
    assert_texture_refused(GL_TEXTURE_BUFFER, 1, name, CL_INVALID_MIP_LEVEL);

    cl_mem image = clCreateFromGLTexture(fx.context, 0, GL_TEXTURE_2D, 0, name, NULL);
    GLint value;
    assert_int_equal(clGetGLTextureInfo(image, 0, sizeof value, &value, NULL), CL_INVALID_VALUE);
    assert_int_equal(clGetGLTextureInfo(image, CL_GL_MIPMAP_LEVEL, 1, &value, NULL),
                     CL_INVALID_VALUE);
    assert_int_equal(clGetGLTextureInfo(image, CL_GL_MIPMAP_LEVEL, 0, NULL, NULL),
                     CL_INVALID_VALUE);
    CL(clReleaseMemObject(image));

    glTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RED_RGTC1, 8, 8, 0, GL_RED, GL_UNSIGNED_BYTE,
                 NULL);
    assert_texture_refused(GL_TEXTURE_2D, 0, name, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    assert_refused(clCreateFromGLRenderbuffer(fx.context, 0, 54321, &error), CL_INVALID_GL_OBJECT);
    assert_refused(clCreateFromGLRenderbuffer(fx.context, 0, make_renderbuffer(4), &error),
                   CL_INVALID_OPERATION);
}

// Nor does a pending error go away.
static void gl_state_stays(void **state)
{
    (void)state;
    require_layer();
    static const GLenum names[] = {
        GL_ARRAY_BUFFER_BINDING,      GL_COPY_READ_BUFFER_BINDING,    GL_COPY_WRITE_BUFFER_BINDING,
        GL_PIXEL_PACK_BUFFER_BINDING, GL_PIXEL_UNPACK_BUFFER_BINDING, GL_TEXTURE_BINDING_2D,
        GL_RENDERBUFFER_BINDING,      GL_READ_FRAMEBUFFER_BINDING,    GL_DRAW_FRAMEBUFFER_BINDING,
        GL_PACK_ROW_LENGTH,           GL_UNPACK_SKIP_PIXELS,          GL_CURRENT_PROGRAM,
    };
    enum {
        COUNT = sizeof names / sizeof *names
    };
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    GLuint texture = make_texture(flat), multisampled = make_renderbuffer(4);
    make_texture(flat);
    make_renderbuffer(0);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer.name);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer.name);
    glPixelStorei(GL_PACK_ROW_LENGTH, 99);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 3);
    GLint before[COUNT], after[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        glGetIntegerv(names[i], &before[i]);
    glEnable(GL_RGBA);

    close_cl();
    CL(clReleaseMemObject(buffer.mem));
    open_cl(fx.properties);
    assert_null(clCreateFromGLRenderbuffer(fx.context, 0, multisampled, NULL));
    cl_mem image = clCreateFromGLTexture(fx.context, 0, GL_TEXTURE_2D, 0, texture, NULL);
    exchange(image, flat);
    CL(clReleaseMemObject(image));
    close_cl();

    assert_int_equal(glGetError(), GL_INVALID_ENUM);
    for (size_t i = 0; i < COUNT; i++)
        glGetIntegerv(names[i], &after[i]);
    assert_memory_equal(before, after, sizeof before);
}

TOPIC(images, TEST(every_target_crosses_both_ways),
      TEST(the_calls_of_opencl_1_1_take_their_own_targets), TEST(a_renderbuffer_crosses_both_ways),
      TEST(a_texture_shared_twice_is_one_image), TEST(a_shared_buffer_makes_an_image),
      TEST(a_huge_buffer_makes_an_image_or_says_why_not), TEST(bad_images_are_refused),
      TEST(gl_state_stays))
