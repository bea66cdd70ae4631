// Every frame is drawn off screen, so that a window and a headless run give the same picture.
#include "internal.h"

#include "backdrop.glsl.h"

#include <errno.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    GLuint drawn, resolved; // one framebuffer, unless `drawn` is multisampled
    GLuint storage[3];
    int width, height;
    struct program *backdrop;
} canvas;

static void attach(GLuint framebuffer, GLenum point, GLuint storage, GLenum format, GLint samples)
{
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, app.width, app.height);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, storage);
}

static void resize_canvas(bool solid)
{
    if (!canvas.resolved) {
        glGenRenderbuffers(COUNT(canvas.storage), canvas.storage);
        glGenFramebuffers(1, &canvas.resolved);
        canvas.drawn = canvas.resolved;
        if (solid) {
            glGenFramebuffers(1, &canvas.drawn);
            canvas.backdrop = load_program("harness/backdrop.glsl", backdrop_glsl);
        }
    }
    attach(canvas.resolved, GL_COLOR_ATTACHMENT0, canvas.storage[0], GL_RGBA8, 0);
    if (solid) {
        attach(canvas.drawn, GL_COLOR_ATTACHMENT0, canvas.storage[1], GL_RGBA8, 4);
        attach(canvas.drawn, GL_DEPTH_ATTACHMENT, canvas.storage[2], GL_DEPTH_COMPONENT24, 4);
    }
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        die("GL cannot draw a picture of %dx%d; try a smaller --size", app.width, app.height);
    canvas.width = app.width;
    canvas.height = app.height;
}

void bind_canvas(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, canvas.drawn);
    glViewport(0, 0, canvas.width, canvas.height);
}

void begin_canvas(bool solid, bool raster)
{
    if (canvas.width != app.width || canvas.height != app.height)
        resize_canvas(solid);
    bind_canvas();
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (solid && raster) {
        use_program(canvas.backdrop);
        draw_whole_screen();
        glEnable(GL_DEPTH_TEST);
    }
}

static void blit(GLuint from, GLuint to)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, canvas.width, canvas.height, 0, 0, canvas.width, canvas.height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void resolve_canvas(void)
{
    if (canvas.drawn != canvas.resolved)
        blit(canvas.drawn, canvas.resolved);
}

void show_canvas(void)
{
    blit(canvas.resolved, 0);
}

// stb's own file writer does not notice a full disk.
static void write_bytes(void *file, void *bytes, int size)
{
    fwrite(bytes, 1, (size_t)size, file);
}

void save_canvas(const char *path)
{
    void *pixels = allocate((size_t)canvas.width * (size_t)canvas.height, 3);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas.resolved);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, canvas.width, canvas.height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    stbi_flip_vertically_on_write(1);
    FILE *file = fopen(path, "wb");
    if (!file ||
        !stbi_write_png_to_func(write_bytes, file, canvas.width, canvas.height, 3, pixels, 0) ||
        ferror(file) || fclose(file) != 0)
        die("cannot write %s: %s", path, strerror(errno));
    free(pixels);
}
