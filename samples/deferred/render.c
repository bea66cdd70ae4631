// The renderer: towers and streets into a G-buffer, light into an HDR target, and that to the
// screen.
#include "deferred.h"

#include "develop.glsl.h"
#include "light.glsl.h"
#include "streets.glsl.h"
#include "towers.glsl.h"

#include <stddef.h>

enum {
    BLOOM_LEVELS = 7
};

// The framebuffers: all the targets, only the depth, and only the light.
enum pass {
    PASS_SURFACES,
    PASS_DEPTH,
    PASS_LIGHT,
    PASS_COUNT
};

static struct targets targets;
static GLuint framebuffers[PASS_COUNT], instances, commands, tiers;
static struct program *towers, *streets, *light, *film;

void start_renderer(GLuint results)
{
    commands = results;
    tiers = create_gl_buffer(GL_TEXTURE_BUFFER, TOWERS * sizeof(struct tower), city());
    glGenFramebuffers(PASS_COUNT, framebuffers);
    glGenVertexArrays(1, &instances);
    glBindVertexArray(instances);
    glBindBuffer(GL_ARRAY_BUFFER, results);
    glVertexAttribIPointer(0, 1, GL_UNSIGNED_INT, 0, (void *)offsetof(struct results, visible));
    glVertexAttribDivisor(0, 1);
    glEnableVertexAttribArray(0);
    towers = load_program("deferred/towers.glsl", towers_glsl);
    streets = load_program("deferred/streets.glsl", streets_glsl);
    light = load_program("deferred/light.glsl", light_glsl);
    film = load_program("deferred/develop.glsl", develop_glsl);
}

GLuint tower_buffer(void)
{
    return tiers;
}

static GLuint create_target(GLenum format, GLsizei levels)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, levels, format, app.width, app.height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

// Takes colour targets, and a depth target or 0.
static void attach(enum pass pass, const GLuint *colours, GLsizei count, GLuint depth)
{
    static const GLenum points[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1,
                                    GL_COLOR_ATTACHMENT2};
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[pass]);
    for (GLsizei i = 0; i < count; i++)
        glFramebufferTexture(GL_FRAMEBUFFER, points[i], colours[i], 0);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, depth, 0);
    glDrawBuffers(count, points);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        die("GL cannot make a G-buffer of %dx%d; try a smaller --size", app.width, app.height);
}

struct targets create_targets(void)
{
    GLsizei levels = 1;
    while (levels < BLOOM_LEVELS && (app.width | app.height) >> levels)
        levels++;
    targets = (struct targets){
        .hdr = create_target(GL_R11F_G11F_B10F, levels),
        .albedo = create_target(GL_RGBA8, 1),
        .normals = create_target(GL_RGB10_A2, 1),
        .depth = create_target(GL_DEPTH24_STENCIL8, 1),
        .width = app.width,
        .height = app.height,
    };
    const GLuint colours[] = {targets.hdr, targets.albedo, targets.normals};
    attach(PASS_SURFACES, colours, COUNT(colours), targets.depth);
    attach(PASS_DEPTH, colours, 0, targets.depth);
    attach(PASS_LIGHT, colours, 1, 0);
    return targets;
}

void delete_targets(struct targets old)
{
    const GLuint textures[] = {old.hdr, old.albedo, old.normals, old.depth};
    glDeleteTextures(COUNT(textures), textures);
}

static void begin_pass(enum pass pass)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[pass]);
    glViewport(0, 0, targets.width, targets.height);
}

// Their number is in the buffer, so the host need not wait for it.
static void draw_towers(void)
{
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    use_program(towers);
    bind_buffer_texture(tiers, GL_RGBA32F);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glBindVertexArray(instances);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, commands);
    glDrawArraysIndirect(GL_TRIANGLES, NULL);
    glDisable(GL_CULL_FACE);
}

void draw_occluders(void)
{
    begin_pass(PASS_DEPTH);
    draw_towers();
}

// Towers mark the stencil, and the streets and the sky take the other pixels. Lamps and windows
// go straight to the HDR target.
static void draw_surfaces(void)
{
    begin_pass(PASS_SURFACES);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_ALWAYS, 1, 1);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    draw_towers();
    glStencilFunc(GL_NOTEQUAL, 1, 1);
    use_program(streets);
    draw_whole_screen();
    glDisable(GL_STENCIL_TEST);
}

static void bind_sampler(const char *name, GLint unit, GLuint texture)
{
    glUniform1i(uniform(name), unit);
    bind_texture((unsigned)unit, texture);
}

void draw_scene(void)
{
    draw_surfaces();
    begin_pass(PASS_LIGHT);
    use_program(light);
    bind_sampler("albedos", 1, targets.albedo);
    bind_sampler("normals", 2, targets.normals);
    bind_sampler("depths", 3, targets.depth);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_SRC_ALPHA); // haze dims the lamps
    draw_whole_screen();
    glDisable(GL_BLEND);
}

void develop(float exposure, GLuint pyramid)
{
    bind_canvas();
    use_program(film);
    glUniform1f(uniform("exposure"), exposure);
    bind_sampler("pyramid", 1, pyramid);
    bind_sampler("picture", 0, targets.hdr);
    glGenerateMipmap(GL_TEXTURE_2D);
    draw_whole_screen();
}
