#include "internal.h"
#include "source.h"

#include "common.glsl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct program {
    struct source source;
    unsigned group[2];
    GLuint shader;
    cl_kernel kernel;
};

static struct program programs[8];
static size_t program_count;
static struct source common;
static GLuint in_use, no_vertices;
static char build_log[16384];

static bool ends_with(const struct program *program, const char *ending)
{
    return strcmp(strrchr(program->source.path, '.'), ending) == 0;
}

static cl_uint argument_count(cl_kernel kernel)
{
    cl_uint count = 0;
    clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    return count;
}

static bool build_kernel(struct program *program)
{
    cl_program built;
    if (clgl_build_program(app.bridge, program->source.text, NULL, &built) != CLGL_OK) {
        snprintf(build_log, sizeof build_log, "%s", clgl_last_error());
        return false;
    }
    cl_kernel kernel = NULL;
    cl_int error = clCreateKernelsInProgram(built, 1, &kernel, NULL);
    clReleaseProgram(built);
    if (error != CL_SUCCESS || !kernel) {
        snprintf(build_log, sizeof build_log, "the file must hold exactly one kernel");
        return false;
    }
    if (program->kernel && argument_count(kernel) != argument_count(program->kernel)) {
        snprintf(build_log, sizeof build_log, "the kernel must keep its %u arguments",
                 argument_count(program->kernel));
        clReleaseKernel(kernel);
        return false;
    }
    if (program->kernel)
        clReleaseKernel(program->kernel);
    program->kernel = kernel;
    return true;
}

static bool add_stage(GLuint linked, GLenum stage, const char *head, const char *text)
{
    const char *parts[] = {head, stage == GL_COMPUTE_SHADER ? "" : common.text, "\n#line 1\n",
                           text};
    GLuint shader = glCreateShader(stage);
    GLint compiled = GL_FALSE;
    glShaderSource(shader, COUNT(parts), parts, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof build_log, NULL, build_log);
    glAttachShader(linked, shader);
    glDeleteShader(shader);
    return compiled;
}

static bool add_stages(GLuint linked, const struct program *program)
{
    const char *text = program->source.text;
    if (ends_with(program, ".glsl"))
        return add_stage(linked, GL_VERTEX_SHADER, "#version 330 core\n#define VERTEX\n", text) &&
               add_stage(linked, GL_FRAGMENT_SHADER, "#version 330 core\n", text);
    char head[96];
    snprintf(head, sizeof head, "#version 430 core\n#define GROUP_X %u\n#define GROUP_Y %u\n",
             program->group[0], program->group[1]);
    return add_stage(linked, GL_COMPUTE_SHADER, head, text);
}

static bool build_shader(struct program *program)
{
    GLuint linked = glCreateProgram();
    GLint works = GL_FALSE;
    if (add_stages(linked, program)) {
        glLinkProgram(linked);
        glGetProgramiv(linked, GL_LINK_STATUS, &works);
        glGetProgramInfoLog(linked, sizeof build_log, NULL, build_log);
    }
    glDeleteProgram(works ? program->shader : linked);
    if (works)
        program->shader = linked;
    return works;
}

// On failure the program is as it was, and build_log says why.
static bool build(struct program *program)
{
    return ends_with(program, ".cl") ? build_kernel(program) : build_shader(program);
}

void start_programs(const char *folder)
{
    set_source_folder(folder);
    open_source(&common, "harness/common.glsl", common_glsl);
    glGenVertexArrays(1, &no_vertices);
}

struct program *load_program(const char *file, const char *text)
{
    if (program_count == COUNT(programs))
        die("a sample can have %zu programs at most", COUNT(programs));
    struct program *program = &programs[program_count++];
    *program = (struct program){.group = {64, 1}};
    open_source(&program->source, file, text);
    if (!build(program))
        die("%s does not compile:\n%s", program->source.path, build_log);
    return program;
}

void reload_programs(void)
{
    bool common_changed = reread_source(&common);
    for (struct program *program = programs; program < programs + program_count; program++) {
        if (!reread_source(&program->source) && !(common_changed && ends_with(program, ".glsl")))
            continue;
        if (build(program))
            note("reloaded %s", program->source.path);
        else
            note("%s does not compile, so the old one stays:\n%s", program->source.path, build_log);
    }
}

void stop_programs(void)
{
    for (size_t i = 0; i < program_count; i++) {
        if (programs[i].kernel)
            clReleaseKernel(programs[i].kernel);
        free(programs[i].source.text);
    }
    free(common.text);
}

bool set_group(struct program *program, unsigned x, unsigned y)
{
    size_t most = 1024; // what GL 4.3 promises
    if (program->kernel)
        check_cl(clGetKernelWorkGroupInfo(program->kernel, clgl_device(app.bridge),
                                          CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL),
                 "clGetKernelWorkGroupInfo");
    if ((size_t)x * y > most)
        return false;
    struct program resized = *program;
    resized.group[0] = x;
    resized.group[1] = y;
    if (!program->kernel && !build_shader(&resized))
        return false;
    *program = resized;
    return true;
}

static size_t groups(size_t items, size_t group)
{
    return (items + group - 1) / group;
}

void launch(struct program *program, size_t width, size_t height, const struct argument *arguments,
            size_t count)
{
    for (cl_uint i = 0; i < count; i++)
        check_cl(clSetKernelArg(program->kernel, i, arguments[i].size, arguments[i].value),
                 "clSetKernelArg");
    size_t local[] = {program->group[0], program->group[1]};
    size_t global[] = {groups(width, local[0]) * local[0], groups(height, local[1]) * local[1]};
    check_cl(clEnqueueNDRangeKernel(clgl_queue(app.bridge), program->kernel, 2, NULL, global, local,
                                    0, NULL, NULL),
             "clEnqueueNDRangeKernel");
}

void dispatch(const struct program *program, size_t width, size_t height)
{
    glDispatchCompute((GLuint)groups(width, program->group[0]),
                      (GLuint)groups(height, program->group[1]), 1);
}

GLint uniform(const char *name)
{
    return glGetUniformLocation(in_use, name);
}

void use_program(const struct program *program)
{
    in_use = program->shader;
    glUseProgram(in_use);
    if (!ends_with(program, ".glsl"))
        return;
    struct view view = current_view();
    const vec3 axes[] = {view.right, view.up, view.back};
    glUniformMatrix3fv(uniform("camera_axes"), 1, GL_FALSE, (const float *)axes);
    glUniform3f(uniform("eye"), view.eye.x, view.eye.y, view.eye.z);
    glUniform2f(uniform("focal"), view.focal_x, view.focal_y);
    glUniform2f(uniform("viewport"), (float)app.width, (float)app.height);
    glBindVertexArray(no_vertices);
}

void bind_texture(unsigned unit, GLuint texture)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glActiveTexture(GL_TEXTURE0);
}

void draw_whole_screen(void)
{
    glDisable(GL_DEPTH_TEST);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}
