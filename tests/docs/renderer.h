// What the examples in the docs take for granted.
#ifndef CLGL_TESTS_DOCS_RENDERER_H
#define CLGL_TESTS_DOCS_RENDERER_H

#include <clgl/clgl.h>
#include <glad/gl.h>

#include <CL/cl_gl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

void check(int error);
void draw(GLuint buffer);

#endif
