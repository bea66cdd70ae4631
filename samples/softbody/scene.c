// Draws the body, its shadow and the floor.
#include "softbody.h"

#include "scene.glsl.h"

enum {
    SHADOW_SIDE = 1024
};
enum part {
    SHADOW,
    BODY,
    FLOOR
}; // as in scene.glsl

static struct program *scene;
static GLuint skin, shadow, shadow_framebuffer;
static GLsizei index_count;

static void start_shadow(void)
{
    glGenTextures(1, &shadow);
    glBindTexture(GL_TEXTURE_2D, shadow);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, SHADOW_SIDE, SHADOW_SIDE, 0,
                 GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &shadow_framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, shadow_framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, shadow, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glBindTexture(GL_TEXTURE_2D, 0);
}

void start_scene(const struct mesh *mesh, const struct lattice *lattice)
{
    const GLsizei stride = sizeof(struct anchor);
    scene = load_program("softbody/scene.glsl", scene_glsl);
    index_count = (GLsizei)(3 * mesh->triangle_count);
    glGenVertexArrays(1, &skin);
    glBindVertexArray(skin);
    create_gl_buffer(GL_ELEMENT_ARRAY_BUFFER, mesh->triangle_count * sizeof *mesh->triangles,
                     mesh->triangles);
    create_gl_buffer(GL_ARRAY_BUFFER, mesh->vertex_count * sizeof(struct anchor), lattice->anchors);
    glVertexAttribIPointer(0, 4, GL_INT, stride, (void *)offsetof(struct anchor, masses[0]));
    glVertexAttribIPointer(1, 4, GL_INT, stride, (void *)offsetof(struct anchor, masses[4]));
    glVertexAttribPointer(2, 3, GL_FLOAT, false, stride, (void *)offsetof(struct anchor, within));
    glVertexAttribPointer(3, 4, GL_FLOAT, false, stride, (void *)offsetof(struct anchor, normal));
    for (GLuint i = 0; i < 4; i++)
        glEnableVertexAttribArray(i);
    start_shadow();
}

static void draw_part(enum part part)
{
    glUniform1i(uniform("part"), (GLint)part);
    if (part == FLOOR)
        glDrawArrays(GL_TRIANGLES, 0, 3);
    else
        glDrawElements(GL_TRIANGLES, index_count, GL_UNSIGNED_INT, NULL);
}

static void bind_shadow(GLuint texture)
{
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, texture);
    glActiveTexture(GL_TEXTURE0);
}

void draw_scene(GLuint masses)
{
    use_program(scene);
    glUniform1i(uniform("shadow"), 1);
    bind_buffer_texture(masses, GL_RGBA32F);
    glBindVertexArray(skin);

    bind_shadow(0);
    glBindFramebuffer(GL_FRAMEBUFFER, shadow_framebuffer);
    glViewport(0, 0, SHADOW_SIDE, SHADOW_SIDE);
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_part(SHADOW);

    bind_shadow(shadow);
    bind_canvas();
    draw_part(BODY);
    if (current_view().eye.y > 0)
        draw_part(FLOOR);
}
