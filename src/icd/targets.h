// GL's texture targets, as cl_khr_gl_sharing knows them.
#ifndef CLGL_ICD_TARGETS_H
#define CLGL_ICD_TARGETS_H

#include <CL/cl_gl.h>
#include <glad/gl.h>

// 0 for a target that cannot be shared.
static inline cl_gl_object_type texture_object_type(cl_GLenum target)
{
    switch (target) {
    case GL_TEXTURE_1D:
        return CL_GL_OBJECT_TEXTURE1D;
    case GL_TEXTURE_1D_ARRAY:
        return CL_GL_OBJECT_TEXTURE1D_ARRAY;
    case GL_TEXTURE_BUFFER:
        return CL_GL_OBJECT_TEXTURE_BUFFER;
    case GL_TEXTURE_2D:
    case GL_TEXTURE_RECTANGLE:
    case GL_TEXTURE_CUBE_MAP_POSITIVE_X:
    case GL_TEXTURE_CUBE_MAP_NEGATIVE_X:
    case GL_TEXTURE_CUBE_MAP_POSITIVE_Y:
    case GL_TEXTURE_CUBE_MAP_NEGATIVE_Y:
    case GL_TEXTURE_CUBE_MAP_POSITIVE_Z:
    case GL_TEXTURE_CUBE_MAP_NEGATIVE_Z:
        return CL_GL_OBJECT_TEXTURE2D;
    case GL_TEXTURE_2D_ARRAY:
        return CL_GL_OBJECT_TEXTURE2D_ARRAY;
    case GL_TEXTURE_3D:
        return CL_GL_OBJECT_TEXTURE3D;
    default:
        return 0;
    }
}

#endif
