// The GL part of a list of context properties.
#ifndef CLGL_ICD_PROPERTIES_H
#define CLGL_ICD_PROPERTIES_H

#include "driver/window/window.h"

#include <CL/cl.h>

struct properties {
    const cl_context_properties *list; // the program's
    size_t size;                       // in bytes, with the final zero
    cl_platform_id platform;           // NULL if the list names none
    bool has_unknown;                  // a name that neither OpenCL nor cl_khr_gl_sharing defines
    struct window gl;
    bool names_display; // false if `gl` has a display that the list does not
};

// Whether OpenCL or cl_khr_gl_sharing defines it.
bool property_is_known(cl_context_properties name);

// Whether the list asks for GL sharing. It may be NULL.
bool properties_name_gl(const cl_context_properties *list);

// Reads such a list, and checks that its GL context exists.
cl_int properties_read(const cl_context_properties *list, struct properties *properties);

// A copy that names `platform`, for the caller to free. NULL when out of memory.
cl_context_properties *properties_for_driver(const struct properties *properties,
                                             cl_platform_id platform, bool with_gl);

#endif
