#include "icd/properties.h"

#include "context/backend.h"

#include <CL/cl_gl.h>
#include <stdlib.h>

static bool is_gl(cl_context_properties name)
{
    return name == CL_GL_CONTEXT_KHR || name == CL_EGL_DISPLAY_KHR || name == CL_GLX_DISPLAY_KHR ||
           name == CL_WGL_HDC_KHR || name == CL_CGL_SHAREGROUP_KHR;
}

bool property_is_known(cl_context_properties name)
{
    return name == CL_CONTEXT_PLATFORM || name == CL_CONTEXT_INTEROP_USER_SYNC || is_gl(name);
}

bool properties_name_gl(const cl_context_properties *list)
{
    for (; list && list[0]; list += 2)
        if (is_gl(list[0]) && list[1])
            return true;
    return false;
}

static void *value_of(const cl_context_properties *list, cl_context_properties name)
{
    for (; list[0]; list += 2)
        if (list[0] == name)
            return (void *)list[1];
    return NULL;
}

static cl_int find_gl(const cl_context_properties *list, struct window *gl)
{
    void *context = value_of(list, CL_GL_CONTEXT_KHR);
    void *egl_display = value_of(list, CL_EGL_DISPLAY_KHR);
    void *glx_display = value_of(list, CL_GLX_DISPLAY_KHR);
    if ((egl_display && glx_display) || value_of(list, CL_WGL_HDC_KHR) ||
        value_of(list, CL_CGL_SHAREGROUP_KHR))
        return CL_INVALID_OPERATION;
    if (!context)
        return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;

    // A program written for GLX names no display, or the wrong kind, when its toolkit took EGL.
    // A current context tells its own.
    *gl = clgli_window_current(&clgli_egl);
    if (gl->context != context)
        *gl = clgli_window_current(&clgli_glx);
    if (gl->context == context)
        return CL_SUCCESS;

    *gl = egl_display ? (struct window){&clgli_egl, egl_display, context}
                      : (struct window){&clgli_glx, glx_display, context};
    const struct context_backend *backend = backend_of(gl->system);
    bool es;
    return gl->display && backend->load() && backend->query(gl->display, context, &es)
               ? CL_SUCCESS
               : CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
}

cl_int properties_read(const cl_context_properties *list, struct properties *properties)
{
    *properties = (struct properties){.list = list, .size = sizeof *list};
    for (const cl_context_properties *at = list; at[0]; at += 2) {
        for (const cl_context_properties *earlier = list; earlier < at; earlier += 2)
            if (earlier[0] == at[0])
                return CL_INVALID_PROPERTY;
        if (at[0] == CL_CONTEXT_PLATFORM && !at[1])
            return CL_INVALID_PLATFORM;
        if (at[0] == CL_CONTEXT_PLATFORM)
            properties->platform = (cl_platform_id)at[1];
        else if (!property_is_known(at[0]))
            properties->has_unknown = true;
        properties->size += 2 * sizeof *list;
    }
    struct window *gl = &properties->gl;
    cl_int error = find_gl(list, gl);
    properties->names_display =
        gl->system && gl->display == value_of(list, gl->system->cl_property);
    return error;
}

cl_context_properties *properties_for_driver(const struct properties *properties,
                                             cl_platform_id platform, bool with_gl)
{
    cl_context_properties *copy = malloc(properties->size + 2 * sizeof *copy), *end = copy;
    if (!copy)
        return NULL;
    *end++ = CL_CONTEXT_PLATFORM;
    *end++ = (cl_context_properties)platform;
    for (const cl_context_properties *at = properties->list; at[0]; at += 2) {
        bool about_gl = is_gl(at[0]) || at[0] == CL_CONTEXT_INTEROP_USER_SYNC;
        if (at[0] != CL_CONTEXT_PLATFORM && (with_gl || !about_gl)) {
            *end++ = at[0];
            *end++ = at[1];
        }
    }
    *end = 0;
    return copy;
}
