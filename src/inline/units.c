#include "inline/units.h"

#include "driver/gl/texture.h"

// In the order of glBindImageTexture's arguments.
static const GLenum image_fields[IMAGE_UNIT_FIELDS] = {
    GL_IMAGE_BINDING_NAME,  GL_IMAGE_BINDING_LEVEL,  GL_IMAGE_BINDING_LAYERED,
    GL_IMAGE_BINDING_LAYER, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT,
};

// The program's sampler would override the texture's filters, and could make it incomplete.
static GLuint own_sampler(cl_context context, const struct gl *gl, bool mipmaps)
{
    GLuint *sampler = &context->samplers[mipmaps];
    if (!*sampler) {
        gl->fn.GenSamplers(1, sampler);
        gl->fn.SamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        gl->fn.SamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER,
                                 mipmaps ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST);
    }
    return *sampler;
}

static bool narrows_levels(const struct sampling *sampling)
{
    for (size_t i = 0; i < sampling->count; i++)
        if (sampling->saved[i].name == GL_TEXTURE_BASE_LEVEL ||
            sampling->saved[i].name == GL_TEXTURE_MAX_LEVEL)
            return true;
    return false;
}

// The device's own textures are complete as they are.
static clgl_status make_complete(const struct gl *gl, const struct units *units, struct unit *unit)
{
    const struct storage *storage = unit->storage;
    const GLenum target = storage->shape.target;
    if (storage->owns_texture) {
        unit->sampling = (struct sampling){
            .target = target, .before = clgli_texture_bind(gl, target, storage->texture)};
        return CLGL_OK;
    }
    const char *reason =
        clgli_sampling_begin(gl, storage->texture, &storage->shape, &unit->sampling);
    for (const struct unit *other = units->saved; other < unit; other++)
        if (other->storage->texture == storage->texture && narrows_levels(&unit->sampling))
            reason = "two of its levels are in use, and its chain of levels is no longer complete";
    return reason ? FAIL(CLGL_ERROR_GL, "GL texture %u: %s", storage->texture, reason) : CLGL_OK;
}

// An image borrows a texture unit for setting its parameters. GL 4.3 has 96, and no shader of the
// device reads this one.
static GLenum texture_unit(const struct binding *binding)
{
    return GL_TEXTURE0 + (binding->kind == BIND_TEXTURE ? binding->unit : MAX_BINDINGS);
}

static struct unit *begin_unit(const struct gl *gl, struct units *units,
                               const struct binding *binding, const struct storage *storage)
{
    if (units->count == 0)
        units->active = gl_binding(gl, GL_ACTIVE_TEXTURE);
    struct unit *unit = &units->saved[units->count++];
    unit->binding = *binding;
    unit->storage = storage;
    unit->made = 0;
    gl->fn.ActiveTexture(texture_unit(binding));
    if (binding->kind == BIND_TEXTURE)
        unit->sampler = gl_saved(gl, GL_SAMPLER_BINDING, gl->fn.IsSampler);
    return unit;
}

clgl_status units_bind_words(cl_context context, const struct gl *gl, struct units *units,
                             const struct binding *binding, const struct storage *storage,
                             struct block_range range)
{
    if (range.size / sizeof(uint32_t) > context->limits.buffer_texels)
        return FAIL(CLGL_ERROR_TOO_LARGE,
                    "it has more buffers than GL has storage blocks, and argument %u is too large "
                    "for a buffer texture",
                    binding->arg);
    struct unit *unit = begin_unit(gl, units, binding, storage);
    gl->fn.GenTextures(1, &unit->made);
    unit->sampling =
        (struct sampling){.target = GL_TEXTURE_BUFFER,
                          .before = clgli_texture_bind(gl, GL_TEXTURE_BUFFER, unit->made)};
    gl->fn.TexBufferRange(GL_TEXTURE_BUFFER, GL_R32UI, range.buffer, (GLintptr)range.offset,
                          (GLsizeiptr)range.size);
    gl->fn.BindSampler(binding->unit, own_sampler(context, gl, false));
    return CLGL_OK;
}

clgl_status units_bind(cl_context context, const struct gl *gl, struct units *units,
                       const struct binding *binding, const struct storage *storage, uint32_t *lod)
{
    struct unit *unit = begin_unit(gl, units, binding, storage);
    const clgl_status status = make_complete(gl, units, unit);
    *lod = (uint32_t)unit->sampling.lod;

    if (binding->kind == BIND_TEXTURE) {
        gl->fn.BindSampler(binding->unit, own_sampler(context, gl, *lod > 0));
        return status;
    }
    for (size_t i = 0; i < IMAGE_UNIT_FIELDS; i++)
        gl->fn.GetIntegeri_v(image_fields[i], binding->unit, &unit->image[i]);
    gl->fn.BindImageTexture(binding->unit, storage->texture, storage->shape.level, GL_TRUE, 0,
                            GL_WRITE_ONLY, storage_gl_format(storage));
    return status;
}

void units_restore(const struct gl *gl, const struct units *units)
{
    for (size_t i = units->count; i-- > 0;) {
        const struct unit *unit = &units->saved[i];
        const GLint *image = unit->image;
        gl->fn.ActiveTexture(texture_unit(&unit->binding));
        clgli_sampling_end(gl, &unit->sampling);
        if (unit->made)
            gl->fn.DeleteTextures(1, &unit->made);
        if (unit->binding.kind == BIND_TEXTURE)
            gl->fn.BindSampler(unit->binding.unit, unit->sampler);
        else
            gl->fn.BindImageTexture(
                unit->binding.unit, gl->fn.IsTexture((GLuint)image[0]) ? (GLuint)image[0] : 0,
                image[1], (GLboolean)image[2], image[3], (GLenum)image[4], (GLenum)image[5]);
    }
    if (units->count)
        gl->fn.ActiveTexture(units->active);
}
