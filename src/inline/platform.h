// The one platform, through which the loader comes in.
#ifndef CLGL_INLINE_PLATFORM_H
#define CLGL_INLINE_PLATFORM_H

#include "inline/object.h"

#define VENDOR "clgl"
#define OPENCL_VERSION "OpenCL 3.0 clgl " CLGL_VERSION_TEXT
#define PLATFORM_EXTENSIONS "cl_khr_icd cl_khr_gl_sharing cl_khr_gl_event"

extern struct _cl_platform_id {
    struct object object;
} the_platform;

// Answers with the words of a list of extensions or features, each with that version.
cl_int answer_versioned(struct query query, const char *names, cl_uint major);

#endif
