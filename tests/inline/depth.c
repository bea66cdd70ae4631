// Depth images and multisample images.
#include "depth.cl.h"
#include "format-2.bin.h"
#include "helpers.h"

#include <CL/cl_gl.h>
#include <stdio.h>

enum {
    WIDTH = 5,
    HEIGHT = 3,
    LAYERS = 2,
    TEXELS = WIDTH * HEIGHT * LAYERS,
    SAMPLES = 4,
    STENCIL = 0x5A,
};

static void use(const char *name)
{
    use_kernel_of(depth_cl, name);
}

static void launch_texels(size_t layers)
{
    CL(clEnqueueNDRangeKernel(fx.queue, fx.kernel, 3, NULL, (size_t[]){WIDTH, HEIGHT, layers}, NULL,
                              0, NULL, NULL));
}

static cl_mem share(GLenum target, GLuint name)
{
    cl_int error;
    cl_mem image = clCreateFromGLTexture(fx.context, 0, target, 0, name, &error);
    CL(error);
    acquire(image);
    return image;
}

static void unshare(cl_mem image)
{
    release(image);
    CL(clReleaseMemObject(image));
}

static void assert_format(cl_mem image, cl_image_format expected)
{
    cl_image_format format;
    CL(clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof format, &format, NULL));
    assert_memory_equal(&format, &expected, sizeof format);
}

static void assert_only_for_kernels(cl_mem image)
{
    const size_t zero[3] = {0}, one[3] = {1, 1, 1};
    float host[4] = {0};
    cl_mem buffer = new_buffer(sizeof host, NULL);
    const cl_int errors[] = {
        clEnqueueReadImage(fx.queue, image, CL_TRUE, zero, one, 0, 0, host, 0, NULL, NULL),
        clEnqueueWriteImage(fx.queue, image, CL_TRUE, zero, one, 0, 0, host, 0, NULL, NULL),
        clEnqueueFillImage(fx.queue, image, host, zero, one, 0, NULL, NULL),
        clEnqueueCopyImage(fx.queue, image, image, zero, (size_t[]){1, 0, 0}, one, 0, NULL, NULL),
        clEnqueueCopyImageToBuffer(fx.queue, image, buffer, zero, one, 0, 0, NULL, NULL),
        clEnqueueCopyBufferToImage(fx.queue, buffer, image, 0, zero, one, 0, NULL, NULL),
    };
    for (size_t i = 0; i < COUNT(errors); i++)
        assert_int_equal(errors[i], CL_INVALID_OPERATION);
    assert_refused(clEnqueueMapImage(fx.queue, image, CL_TRUE, CL_MAP_READ, zero, one, &(size_t){0},
                                     &(size_t){0}, 0, NULL, NULL, &error),
                   CL_INVALID_OPERATION);
    assert_told("only a kernel");
    CL(clReleaseMemObject(buffer));
}

// Texel i has the depth i / 32. It stays bound.
static GLuint new_depths(GLenum target, GLint format, bool has_stencil)
{
    uint32_t packed[TEXELS];
    for (uint32_t i = 0; i < TEXELS; i++)
        packed[i] = i << 27 | (has_stencil ? STENCIL : 0);
    const GLenum channels = has_stencil ? GL_DEPTH_STENCIL : GL_DEPTH_COMPONENT;
    const GLenum type = has_stencil ? GL_UNSIGNED_INT_24_8 : GL_UNSIGNED_INT;
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(target, name);
    glTexParameteri(target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    if (target == GL_TEXTURE_2D_ARRAY)
        glTexImage3D(target, 0, format, WIDTH, HEIGHT, LAYERS, 0, channels, type, packed);
    else
        glTexImage2D(target, 0, format, WIDTH, HEIGHT, 0, channels, type, packed);
    return name;
}

static void check_depths(GLenum target, GLint format, cl_image_format named)
{
    const bool has_stencil = named.image_channel_order == CL_DEPTH_STENCIL;
    const size_t layers = target == GL_TEXTURE_2D_ARRAY ? LAYERS : 1;
    cl_mem in = share(target, new_depths(target, format, has_stencil));
    cl_mem out = share(target, new_depths(target, format, has_stencil));
    assert_format(in, named);
    if (has_stencil)
        assert_only_for_kernels(in);
    use(layers > 1 ? "flip_layers" : "flip");
    SET(0, in);
    SET(1, out);
    launch_texels(layers);
    unshare(in);
    unshare(out);

    float depths[TEXELS];
    uint32_t packed[TEXELS];
    glGetTexImage(target, 0, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    if (has_stencil)
        glGetTexImage(target, 0, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, packed);
    for (size_t i = 0; i < layers * WIDTH * HEIGHT; i++) {
        assert_float_equal(depths[i], 1 - (float)i / 32, 2.0F / UINT16_MAX);
        assert_true(!has_stencil || (uint8_t)packed[i] == STENCIL);
    }
}

static void kernels_read_and_write_every_depth_format(void **state)
{
    (void)state;
    static const GLenum targets[] = {GL_TEXTURE_2D, GL_TEXTURE_RECTANGLE, GL_TEXTURE_2D_ARRAY};
    static const struct {
        GLint gl;
        cl_image_format cl;
    } formats[] = {
        {GL_DEPTH_COMPONENT16, {CL_DEPTH, CL_UNORM_INT16}},
        {GL_DEPTH_COMPONENT24, {CL_DEPTH, CL_FLOAT}},
        {GL_DEPTH_COMPONENT32F, {CL_DEPTH, CL_FLOAT}},
        {GL_DEPTH24_STENCIL8, {CL_DEPTH_STENCIL, CL_UNORM_INT24}},
        {GL_DEPTH32F_STENCIL8, {CL_DEPTH_STENCIL, CL_FLOAT}},
    };
    for (size_t i = 0; i < COUNT(formats); i++)
        for (size_t j = 0; j < COUNT(targets); j++)
            check_depths(targets[j], formats[i].gl, formats[i].cl);
}

static void a_depth_image_is_filtered_and_is_also_a_colour_image(void **state)
{
    (void)state;
    go_windowless();
    float depths[] = {0.25F, 0.75F};
    cl_mem image = clCreateImage2D(fx.context, CL_MEM_COPY_HOST_PTR,
                                   &(cl_image_format){CL_DEPTH, CL_FLOAT}, 2, 1, 0, depths, NULL);
    cl_mem red =
        clCreateImage2D(fx.context, 0, &(cl_image_format){CL_R, CL_FLOAT}, 2, 1, 0, NULL, NULL);
    const float expected[] = {0.375F, 0, CL_DEPTH, CL_R, 0.75F, 0, 0, 1};
    cl_mem out = new_buffer(sizeof expected, NULL);
    use("filter");
    assert_int_equal(clSetKernelArg(fx.kernel, 0, sizeof red, &red), CL_INVALID_MEM_OBJECT);
    assert_told("image2d_depth_t");
    SET(0, image);
    SET(1, image);
    SET(2, out);
    CL(launch(1, NULL));
    assert_contents(out, expected, sizeof expected);
    CL(clReleaseMemObject(image));
    CL(clReleaseMemObject(red));
    CL(clReleaseMemObject(out));
}

static size_t count_listed(cl_mem_object_type type, cl_channel_order order)
{
    cl_image_format formats[64];
    cl_uint count;
    size_t found = 0;
    CL(clGetSupportedImageFormats(fx.context, 0, type, COUNT(formats), formats, &count));
    for (cl_uint i = 0; i < count; i++)
        found += formats[i].image_channel_order == order;
    return found;
}

static void depth_is_listed_where_it_can_be_had(void **state)
{
    (void)state;
    assert_int_equal(count_listed(CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_DEPTH_STENCIL), 2);
    assert_int_equal(count_listed(CL_MEM_OBJECT_IMAGE3D, CL_DEPTH), 0);
    assert_refused(clCreateImage2D(fx.context, 0, &(cl_image_format){CL_DEPTH_STENCIL, CL_FLOAT}, 1,
                                   1, 0, NULL, &error),
                   CL_IMAGE_FORMAT_NOT_SUPPORTED);
    go_windowless();
    assert_int_equal(count_listed(CL_MEM_OBJECT_IMAGE2D, CL_DEPTH), 2);
    assert_int_equal(count_listed(CL_MEM_OBJECT_IMAGE2D, CL_DEPTH_STENCIL), 0);
}

// It stays bound.
static GLuint new_samples(GLenum target, GLenum format)
{
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(target, name);
    if (target == GL_TEXTURE_2D_MULTISAMPLE)
        glTexImage2DMultisample(target, SAMPLES, format, WIDTH, HEIGHT, GL_TRUE);
    else
        glTexStorage3DMultisample(target, SAMPLES, format, WIDTH, HEIGHT, LAYERS, GL_TRUE);
    return name;
}

static void attach(GLuint program, GLenum stage, const char *source)
{
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

struct painting {
    const char *kernel;
    GLenum format, attachment;
    const char *type; // of GLSL's output
    float most;       // what 1 is stored as
    size_t channels;  // 0 for a depth, which fills all four
};

// Each sample gets its number in the image, plus that of the channel.
static void paint(GLuint name, size_t layers, const struct painting *painting)
{
    char fragment[512];
    snprintf(fragment, sizeof fragment,
             "#version 430\nlayout(location = 0) uniform int layer; out %s colour; void main() {"
             "ivec2 at = ivec2(gl_FragCoord); int n = ((layer * %d + at.y) * %d + at.x) * %d;"
             "vec4 value = vec4(n + gl_SampleID + ivec4(0, 1, 2, 3)) / %f;"
             "colour = %s(value); gl_FragDepth = value.x; }",
             painting->type, HEIGHT, WIDTH, SAMPLES, (double)painting->most, painting->type);
    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER,
           "#version 430\nvoid main() {"
           "gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }");
    attach(program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    glUseProgram(program);
    GLuint framebuffer, vertices;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    glViewport(0, 0, WIDTH, HEIGHT);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    for (GLint layer = 0; layer < (GLint)layers; layer++) {
        if (layers > 1)
            glFramebufferTextureLayer(GL_FRAMEBUFFER, painting->attachment, name, 0, layer);
        else
            glFramebufferTexture(GL_FRAMEBUFFER, painting->attachment, name, 0);
        glUniform1i(0, layer);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static void check_samples(const struct painting *painting)
{
    const size_t layers = strstr(painting->kernel, "layered") ? LAYERS : 1;
    const GLenum target = layers > 1 ? GL_TEXTURE_2D_MULTISAMPLE_ARRAY : GL_TEXTURE_2D_MULTISAMPLE;
    const GLuint name = new_samples(target, painting->format);
    glTexParameteri(target, GL_TEXTURE_SWIZZLE_R, GL_ZERO);
    paint(name, layers, painting);

    float seen[TEXELS][SAMPLES + 1][4];
    cl_mem image = share(target, name), out = new_buffer(sizeof seen, NULL);
    use(painting->kernel);
    SET(0, image);
    SET(1, out);
    launch_texels(layers);
    unshare(image);
    CL(clEnqueueReadBuffer(fx.queue, out, CL_TRUE, 0, sizeof seen, seen, 0, NULL, NULL));
    CL(clReleaseMemObject(out));
    for (size_t i = 0; i < layers * WIDTH * HEIGHT; i++) {
        for (size_t sample = 0; sample <= SAMPLES; sample++) {
            const size_t number = i * SAMPLES + (sample < SAMPLES ? sample : SAMPLES - 1);
            for (size_t c = 0; c < 4; c++) {
                const float expected = !painting->channels ? (float)number / painting->most
                                       : c < painting->channels
                                           ? (float)(number + c) / painting->most
                                           : (float)(c == 3);
                assert_float_equal(seen[i][sample][c], expected, 1.0F / UINT16_MAX);
            }
        }
    }
    GLint swizzle;
    glGetTexParameteriv(target, GL_TEXTURE_SWIZZLE_R, &swizzle);
    assert_int_equal(swizzle, GL_ZERO);
}

static void kernels_read_each_sample(void **state)
{
    (void)state;
    static const struct painting paintings[] = {
        {"floats", GL_RGBA8, GL_COLOR_ATTACHMENT0, "vec4", 255, 4},
        {"floats", GL_SRGB8_ALPHA8, GL_COLOR_ATTACHMENT0, "vec4", 255, 4},
        {"floats", GL_R11F_G11F_B10F, GL_COLOR_ATTACHMENT0, "vec4", 64, 3},
        {"floats", GL_DEPTH_COMPONENT32F, GL_DEPTH_ATTACHMENT, "vec4", 255, 1},
        {"ints", GL_RG16I, GL_COLOR_ATTACHMENT0, "ivec4", 1, 2},
        {"depths", GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL_ATTACHMENT, "vec4", 255, 0},
        {"layered_floats", GL_RGB8, GL_COLOR_ATTACHMENT0, "vec4", 255, 3},
        {"layered_uints", GL_RGBA8UI, GL_COLOR_ATTACHMENT0, "uvec4", 1, 4},
        {"layered_depths", GL_DEPTH_COMPONENT16, GL_DEPTH_ATTACHMENT, "vec4", 255, 0},
    };
    for (size_t i = 0; i < COUNT(paintings); i++)
        check_samples(&paintings[i]);
}

static void a_binary_of_format_2_still_reads_samples(void **state)
{
    (void)state;
    const GLenum target = GL_TEXTURE_2D_MULTISAMPLE;
    const GLuint name = new_samples(target, GL_RGBA16F);
    paint(name, 1, &(struct painting){"samples", GL_RGBA16F, GL_COLOR_ATTACHMENT0, "vec4", 1, 4});
    const float expected[] = {6, 7, 8, 9}; // the third sample of the second texel
    cl_mem image = share(target, name), out = new_buffer(sizeof expected, NULL);
    use_kernel_in(format_2_bin, sizeof format_2_bin - 1, "samples");
    SET(0, out);
    SET(1, image);
    CL(launch(1, NULL));
    assert_contents(out, expected, sizeof expected);
    unshare(image);
    CL(clReleaseMemObject(out));
}

static void a_multisample_image_tells_what_it_is(void **state)
{
    (void)state;
    const GLenum target = GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
    const cl_int expected[] = {WIDTH,   HEIGHT,           WIDTH,         HEIGHT, LAYERS,
                               SAMPLES, CL_DEPTH_STENCIL, CL_UNORM_INT24};
    cl_mem image = share(target, new_samples(target, GL_DEPTH24_STENCIL8));
    cl_mem out = new_buffer(sizeof expected, NULL);
    use("ask");
    SET(0, image);
    SET(1, out);
    CL(launch(1, NULL));
    assert_contents(out, expected, sizeof expected);

    cl_uint samples[2];
    CL(clGetImageInfo(image, CL_IMAGE_NUM_SAMPLES, sizeof *samples, &samples[0], NULL));
    CL(clGetGLTextureInfo(image, CL_GL_NUM_SAMPLES, sizeof *samples, &samples[1], NULL));
    assert_memory_equal(samples, ((cl_uint[]){SAMPLES, SAMPLES}), sizeof samples);
    assert_int_equal(mem_uint(image, CL_MEM_TYPE), CL_MEM_OBJECT_IMAGE2D_ARRAY);
    unshare(image);
    CL(clReleaseMemObject(out));
}

static void misuse_of_samples_is_refused(void **state)
{
    (void)state;
    const GLenum target = GL_TEXTURE_2D_MULTISAMPLE;
    const GLuint name = new_samples(target, GL_RGBA8);
    cl_mem image = share(target, name), plain = share_texture(new_texture(1, NULL), 0);
    assert_only_for_kernels(image);
    use("floats");
    assert_int_equal(clSetKernelArg(fx.kernel, 0, sizeof plain, &plain), CL_INVALID_MEM_OBJECT);
    use("depths");
    assert_int_equal(clSetKernelArg(fx.kernel, 0, sizeof image, &image), CL_INVALID_MEM_OBJECT);
    use("filter");
    assert_int_equal(clSetKernelArg(fx.kernel, 1, sizeof image, &image), CL_INVALID_MEM_OBJECT);
    assert_told("multisample colour");
    assert_refused(clCreateFromGLTexture(fx.context, 0, target, 1, name, &error),
                   CL_INVALID_MIP_LEVEL);
    assert_refused(
        clCreateFromGLTexture(fx.context, 0, GL_TEXTURE_2D_MULTISAMPLE_ARRAY, 0, name, &error),
        CL_INVALID_GL_OBJECT);

    release(image);
    glTexImage2DMultisample(target, SAMPLES, GL_RGBA8, WIDTH + 1, HEIGHT, GL_TRUE);
    assert_int_equal(clEnqueueAcquireGLObjects(fx.queue, 1, &image, 0, NULL, NULL),
                     CL_INVALID_GL_OBJECT);
    CL(clReleaseMemObject(image));
    CL(clReleaseMemObject(plain));
}

TOPIC(depth, TEST(kernels_read_and_write_every_depth_format),
      TEST(a_depth_image_is_filtered_and_is_also_a_colour_image),
      TEST(depth_is_listed_where_it_can_be_had), TEST(kernels_read_each_sample),
      TEST(a_binary_of_format_2_still_reads_samples), TEST(a_multisample_image_tells_what_it_is),
      TEST(misuse_of_samples_is_refused))
