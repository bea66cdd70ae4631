// A compute shader samples the image. There are three ways back, of which the first that the image
// allows is taken: image stores, a draw, and a transfer of texels that a compute shader has packed.
#include "driver/gl/converter.h"

#include "base/log.h"
#include "driver/gl/buffer.h"
#include "driver/gl/compute.h"
#include "driver/gl/draw.h"
#include "driver/gl/framebuffer.h"
#include "driver/gl/mutable.h"
#include "driver/gl/sampling.h"
#include "driver/gl/texture.h"
#include "texels.glsl.h"

#include <stdio.h>

// As in the shader.
enum {
    BUFFER,
    GIVEN,
    STORED,
};
enum {
    EXTENT,
    SAMPLER,
};
enum {
    GROUP = 128,
    WORD_SIZE = 4,
    COMMAND_SIZE = 4 * WORD_SIZE,
};

enum {
    MAX_GROUPS = 65535,
};

static const char no_way_back[] = "GL can neither store to this image nor draw to it";
static const char no_memory[] = "GL has no memory for the shaders' buffers";
static const char no_program[] = "GL did not compile the shader";

struct job {
    const struct gl *gl;
    struct converter *converter;
    const struct image *image;
    struct layout layout;
    GLuint buffer;
    bool all;
};

static size_t buffer_size(const struct job *job)
{
    return texel_count(&job->image->shape) * clgli_texel_size(job->layout);
}

// After the texels in `given` come the buffer's last bytes if those fill no word, the command of
// the draw, and a bit for each texel that has changed.
static size_t tail_offset(const struct job *job)
{
    return round_up(buffer_size(job), WORD_SIZE);
}

static size_t given_size(const struct job *job)
{
    return tail_offset(job) + WORD_SIZE + COMMAND_SIZE +
           round_up(texel_count(&job->image->shape), GROUP) / 8;
}

static struct pixels stored_pixels(const struct job *job)
{
    return clgli_stored_pixels(job->gl, job->image->shape.format);
}

// An invocation writes whole words, and so takes several texels if they are odd in size.
static size_t run_length(size_t texel_size)
{
    return texel_size % WORD_SIZE ? WORD_SIZE : 1;
}

static GLint face_of(const struct shape *shape)
{
    return is_face(shape) ? (GLint)(shape->target - GL_TEXTURE_CUBE_MAP_POSITIVE_X) : 0;
}

static bool can_store(const struct job *job)
{
    const struct shape *shape = &job->image->shape;
    const struct format *format = shape->format;
    if (format->packing == PACKED_RGB9_E5)
        return job->gl->fn.TextureView && !clgli_is_mutable(job->gl, job->image->name, shape);
    const bool image_format = format->vulkan || format->packing == PACKED_RGB10_A2 ||
                              format->packing == PACKED_R11F_G11F_B10F;
    return !job->gl->es && shape->kind == CLGL_TEXTURE && image_format && !format->srgb &&
           shape->given_format == format->gl;
}

// ES encodes all that it draws to sRGB.
static bool can_draw(const struct job *job)
{
    const struct image *image = job->image;
    const struct format *format = image->shape.format;
    if (job->gl->quirks.draws_touch_neighbours && !job->all && is_changed_by_floats(format))
        return false;
    return format->base != GL_STENCIL_INDEX && !(job->gl->es && format->srgb) &&
           clgli_framebuffer_accepts(job->gl, image->name, &image->shape);
}

// A transfer writes every texel, so those that have not changed must be known to the bit.
static bool can_patch(const struct job *job)
{
    const struct format *format = job->image->shape.format;
    if (job->gl->quirks.inexact_rgb16f_buffers && format->gl == GL_RGB16F && !job->all)
        return false;
    return !is_depth(format) && (!format->packing || format->packing == PACKED_RGB9_E5) &&
           (job->all || is_lossless(format) || clgli_transfer_is_exact(job->gl, job->image));
}

const char *clgli_converter_obstacle(const struct gl *gl, const struct image *image,
                                     struct layout layout)
{
    const struct job job = {.gl = gl, .image = image, .layout = layout};
    if (!gl->compute)
        return "shaders need GL 4.3 or ES 3.1";
    if (given_size(&job) > gl->storage_limit)
        return "the image is larger than a shader's buffer can be";
    return clgli_sampling_obstacle(gl, image->name, &image->shape);
}

const char *clgli_converter_write_obstacle(const struct gl *gl, const struct image *image)
{
    const struct job job = {.gl = gl, .image = image};
    return can_store(&job) || can_patch(&job) || can_draw(&job) ? NULL : no_way_back;
}

// The texture's type in GLSL's words, the part of a position that it takes, and how it is fetched.
struct glsl_target {
    const char *type, *place, *fetch;
};

static struct glsl_target glsl_target(GLenum target)
{
    switch (clgli_texture_object_target(target)) {
    case GL_TEXTURE_1D:
        return (struct glsl_target){"1D", "x", "LEVELS"};
    case GL_TEXTURE_1D_ARRAY:
        return (struct glsl_target){"1DArray", "xy", "LEVELS"};
    case GL_TEXTURE_2D_ARRAY:
        return (struct glsl_target){"2DArray", "xyz", "LEVELS"};
    case GL_TEXTURE_3D:
        return (struct glsl_target){"3D", "xyz", "LEVELS"};
    case GL_TEXTURE_RECTANGLE:
        return (struct glsl_target){"2DRect", "xy", "NO_LEVELS"};
    case GL_TEXTURE_BUFFER:
        return (struct glsl_target){"Buffer", "x", "NO_LEVELS"};
    case GL_TEXTURE_CUBE_MAP:
        return (struct glsl_target){"2D", "xy", "CUBE"};
    default:
        return (struct glsl_target){"2D", "xy", "LEVELS"};
    }
}

static void write_defines(const struct job *job, enum converter_pass pass, char *text, size_t room)
{
    const struct shape *shape = &job->image->shape;
    const struct format *format = shape->format;
    const struct glsl_target target = glsl_target(shape->target);
    const enum component own = format->layout.component;
    const char *kind = !is_integer(own) ? "" : own < UINT8 ? "i" : "u";
    const char *order = format->base == GL_ALPHA             ? "agbr"
                        : format->base == GL_LUMINANCE_ALPHA ? "rabg"
                                                             : "rgba";
    snprintf(text, room,
             "#define PASS %d\n#define CHANNELS %u\n#define COMPONENT %d\n"
             "#define OWN_CHANNELS %u\n#define OWN_COMPONENT %d\n#define ORDER %s\n"
             "#define DEPTH %d\n#define SRGB %d\n#define RGB9_E5 %d\n#define RGB10_A2 %d\n"
             "#define VALUE %svec4\n#define SAMPLER %ssampler%s\n#define IMAGE %simage%s\n"
             "#define PLACE %s\n#define %s\n#define FACE %d\n",
             (int)pass, job->layout.channels, (int)job->layout.component, format->layout.channels,
             (int)own, order, is_depth(format), format->srgb, format->packing == PACKED_RGB9_E5,
             format->packing == PACKED_RGB10_A2, kind, kind, is_face(shape) ? "Cube" : target.type,
             format->packing == PACKED_RGB9_E5 ? "u" : kind, target.type, target.place,
             target.fetch, face_of(shape));
}

static bool build(const struct job *job, enum converter_pass pass)
{
    struct converter *converter = job->converter;
    if (converter->programs[pass] || converter->broken[pass])
        return !converter->broken[pass];

    char defines[512];
    write_defines(job, pass, defines, sizeof defines);
    converter->broken[pass] =
        (pass == PASS_DRAW ? clgli_compute_build_draw : clgli_compute_build)(
            job->gl, defines, texels_glsl, &converter->programs[pass]) != CLGL_OK;
    if (converter->broken[pass])
        WARN("%s: %s", job->image->shape.format->name, clgli_cause());
    return !converter->broken[pass];
}

static void delete_programs(const struct gl *gl, struct converter *converter)
{
    for (size_t pass = 0; pass < PASS_COUNT; pass++) {
        if (converter->programs[pass])
            gl->fn.DeleteProgram(converter->programs[pass]);
        converter->programs[pass] = 0;
    }
}

static const char *enter_context(const struct gl *gl, struct converter *converter)
{
    if (!gl->quirks.confuses_contexts && !gl->quirks.programs_per_context)
        return NULL;
    const void *context = clgli_gl_current(gl);
    if (converter->context && converter->context != context) {
        if (gl->quirks.confuses_contexts)
            return "the driver could crash, as another GL context's shaders have used the image";
        delete_programs(gl, converter);
    }
    converter->context = context;
    return NULL;
}

static bool have_buffer(const struct gl *gl, size_t size, GLuint *name)
{
    return *name || clgli_buffer_create(gl, &(struct buffer_desc){.size = size}, name) == CLGL_OK;
}

static const char *begin(const struct job *job, enum converter_pass pass,
                         struct compute_state *saved)
{
    const struct gl *gl = job->gl;
    struct converter *converter = job->converter;
    if (!build(job, pass))
        return no_program;
    if (!have_buffer(gl, given_size(job), &converter->given))
        return no_memory;
    if (clgli_compute_begin(gl, converter->programs[pass], saved) != CLGL_OK)
        return "the current program could not be put back after a shader";

    const size_t size = buffer_size(job), whole = size / WORD_SIZE * WORD_SIZE;
    if (pass != PASS_READ)
        clgli_buffer_copy(gl, job->buffer, whole, converter->given, tail_offset(job), size - whole);
    gl->fn.BindBufferRange(GL_SHADER_STORAGE_BUFFER, BUFFER, job->buffer, 0, (GLsizeiptr)size);
    gl->fn.BindBufferBase(GL_SHADER_STORAGE_BUFFER, GIVEN, converter->given);
    return NULL;
}

static void set_extent(const struct job *job, GLuint extra)
{
    const struct shape *shape = &job->image->shape;
    job->gl->fn.Uniform4ui(EXTENT, shape->width, shape->height, (GLuint)texel_count(shape),
                           extra << 1 | job->all);
}

static void dispatch(const struct job *job, size_t run, GLuint extra)
{
    const size_t groups = divide_up(texel_count(&job->image->shape), run * GROUP);
    const size_t rows = divide_up(groups, MAX_GROUPS);
    set_extent(job, extra);
    job->gl->fn.DispatchCompute((GLuint)divide_up(groups, rows), (GLuint)rows, 1);
    gl_barrier(job->gl);
}

// clgl's sampler has no comparison and no bias, which the texture's own parameters may have.
static void sample(const struct job *job, GLint lod)
{
    const struct gl *gl = job->gl;
    const GLuint sampler = job->converter->sampler;
    const GLuint unit = gl_binding(gl, GL_ACTIVE_TEXTURE) - GL_TEXTURE0;
    const GLuint before = gl_saved(gl, GL_SAMPLER_BINDING, gl->fn.IsSampler);
    gl->fn.SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->fn.SamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER,
                             lod ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST);
    for (GLenum wrap = GL_TEXTURE_WRAP_S; wrap <= GL_TEXTURE_WRAP_T; wrap++)
        gl->fn.SamplerParameteri(sampler, wrap, GL_CLAMP_TO_EDGE);
    // A face is sampled, not fetched, and a compatibility context adds the unit's bias.
    if (is_face(&job->image->shape)) {
        gl->fn.SamplerParameteri(sampler, GL_TEXTURE_MIN_LOD, lod);
        gl->fn.SamplerParameteri(sampler, GL_TEXTURE_MAX_LOD, lod);
    }
    gl->fn.BindSampler(unit, sampler);
    gl->fn.Uniform1i(SAMPLER, (GLint)unit);
    dispatch(job, run_length(clgli_texel_size(job->layout)), (GLuint)lod);
    gl->fn.BindSampler(unit, before);
}

const char *clgli_converter_read(const struct gl *gl, struct converter *converter,
                                 const struct image *image, struct layout layout, GLuint buffer)
{
    const struct job job = {gl, converter, image, layout, buffer, false};
    struct compute_state saved;
    const char *reason = enter_context(gl, converter);
    if (!reason)
        reason = begin(&job, PASS_READ, &saved);
    if (reason)
        return reason;
    if (!converter->sampler)
        gl->fn.GenSamplers(1, &converter->sampler);

    struct sampling sampling;
    const struct image texture = clgli_image_as_texture(gl, image);
    reason = clgli_sampling_begin(gl, texture.name, &texture.shape, &sampling);
    if (!reason) {
        const size_t size = buffer_size(&job), whole = size / WORD_SIZE * WORD_SIZE;
        sample(&job, sampling.lod);
        clgli_buffer_copy(gl, converter->given, whole, buffer, whole, size - whole);
    }
    clgli_sampling_end(gl, &sampling);
    clgli_compute_end(gl, &saved);
    return reason;
}

// No image unit takes RGB9_E5, but one takes a view of its bits.
static GLuint view_as_words(const struct gl *gl, const struct image *image)
{
    const struct shape *shape = &image->shape;
    const GLenum target = is_face(shape) ? GL_TEXTURE_2D : shape->target;
    GLuint view = 0;
    gl->fn.GenTextures(1, &view);
    gl->fn.TextureView(view, target, image->name, GL_R32UI, (GLuint)shape->level, 1,
                       (GLuint)face_of(shape), is_array(shape) ? layer_count(shape) : 1);
    const GLuint before = clgli_texture_bind(gl, target, view);
    gl->fn.TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->fn.TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    clgli_texture_bind(gl, target, before);
    return view;
}

static const char *store(const struct job *job)
{
    static const GLenum names[] = {GL_IMAGE_BINDING_NAME,    GL_IMAGE_BINDING_LEVEL,
                                   GL_IMAGE_BINDING_LAYERED, GL_IMAGE_BINDING_LAYER,
                                   GL_IMAGE_BINDING_ACCESS,  GL_IMAGE_BINDING_FORMAT};
    const struct gl *gl = job->gl;
    const struct shape *shape = &job->image->shape;
    struct compute_state saved;
    const char *reason = begin(job, PASS_STORE, &saved);
    if (reason)
        return reason;

    GLint was[COUNT(names)] = {0};
    for (size_t i = 0; i < COUNT(names); i++)
        gl->fn.GetIntegeri_v(names[i], 0, &was[i]);
    GLuint view = shape->format->packing == PACKED_RGB9_E5 ? view_as_words(gl, job->image) : 0;
    if (view)
        gl->fn.BindImageTexture(0, view, 0, GL_TRUE, 0, GL_WRITE_ONLY, GL_R32UI);
    else
        gl->fn.BindImageTexture(0, job->image->name, shape->level, !is_face(shape), face_of(shape),
                                GL_WRITE_ONLY, shape->format->gl);
    dispatch(job, 1, 0);
    gl->fn.BindImageTexture(0, gl->fn.IsTexture((GLuint)was[0]) ? (GLuint)was[0] : 0, was[1],
                            (GLboolean)was[2], was[3], (GLenum)was[4], (GLenum)was[5]);
    clgli_texture_delete(gl, &view);
    clgli_compute_end(gl, &saved);
    return NULL;
}

// Fragments are slow on some GPUs. So a compute shader finds the changes, and if there are none,
// leaves a command that draws nothing.
static const char *draw(const struct job *job)
{
    const struct gl *gl = job->gl;
    const struct image *image = job->image;
    const struct shape *shape = &image->shape;
    const char *reason = clgli_draw_obstacle(gl);
    if (reason)
        return reason;
    struct compute_state saved;
    reason = build(job, PASS_DRAW) ? begin(job, PASS_COMPARE, &saved) : no_program;
    if (reason)
        return reason;
    dispatch(job, 1, 0);
    gl->fn.UseProgram(job->converter->programs[PASS_DRAW]);

    struct draw_state state;
    const struct attachment attachment = clgli_framebuffer_attach(gl, image->name, shape);
    const GLuint before = gl_saved(gl, GL_DRAW_INDIRECT_BUFFER_BINDING, gl->fn.IsBuffer);
    gl->fn.BindBuffer(GL_DRAW_INDIRECT_BUFFER, job->converter->given);
    clgli_draw_begin(gl, shape->width, layer_rows(shape), &state);
    for (uint32_t layer = 0; layer < layer_count(shape); layer++) {
        if (layer)
            clgli_framebuffer_attach_layer(gl, image->name, shape, layer);
        set_extent(job, layer * layer_rows(shape));
        gl->fn.DrawArraysIndirect(GL_TRIANGLES, (const void *)(tail_offset(job) + WORD_SIZE));
    }
    clgli_draw_end(gl, &state);
    gl->fn.BindBuffer(GL_DRAW_INDIRECT_BUFFER, before);
    clgli_framebuffer_detach(gl, &attachment);
    clgli_compute_end(gl, &saved);
    return NULL;
}

static const char *patch(struct job job)
{
    const struct gl *gl = job.gl;
    const struct pixels pixels = stored_pixels(&job);
    const size_t size = clgli_coded_size(pixels.coding), run = run_length(size);
    GLuint *stored = &job.converter->stored;
    if (!have_buffer(gl, round_up(texel_count(&job.image->shape), run) * size, stored))
        return no_memory;
    job.all |= is_lossless(job.image->shape.format);
    struct compute_state saved;
    const char *reason = begin(&job, PASS_PATCH, &saved);
    if (reason)
        return reason;

    if (!job.all)
        clgli_transfer_to_buffer(gl, job.image, pixels, *stored);
    gl->fn.BindBufferBase(GL_SHADER_STORAGE_BUFFER, STORED, *stored);
    dispatch(&job, run, 0);
    clgli_compute_end(gl, &saved);
    clgli_transfer_from_buffer(gl, job.image, pixels, *stored);
    return NULL;
}

const char *clgli_converter_write(const struct gl *gl, struct converter *converter,
                                  const struct image *image, struct layout layout, GLuint buffer,
                                  bool all)
{
    const struct job job = {gl, converter, image, layout, buffer, all};
    const bool texture = image->shape.kind == CLGL_TEXTURE;
    const char *reason = converter->broken[PASS_READ] ? no_program : enter_context(gl, converter);
    if (reason)
        return reason;
    struct sampling sampling;
    reason = texture ? clgli_sampling_begin(gl, image->name, &image->shape, &sampling) : NULL;
    if (!reason && can_store(&job))
        reason = store(&job);
    else if (!reason)
        reason = can_draw(&job) ? draw(&job) : no_way_back;
    if (texture)
        clgli_sampling_end(gl, &sampling);
    return reason && can_patch(&job) ? patch(job) : reason;
}

void clgli_converter_close(const struct gl *gl, struct converter *converter)
{
    if (gl)
        delete_programs(gl, converter);
    if (gl && converter->sampler)
        gl->fn.DeleteSamplers(1, &converter->sampler);
    clgli_buffer_delete(gl, &converter->given);
    clgli_buffer_delete(gl, &converter->stored);
    *converter = (struct converter){0};
}
