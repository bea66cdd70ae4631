// What clgl-cc and the inline device must agree on.
#ifndef CLGL_PROGRAM_LANGUAGE_H
#define CLGL_PROGRAM_LANGUAGE_H

// Each is a macro in kernels, and a word of the device's extensions.
#define LANGUAGE_EXTENSIONS                                                                        \
    "cl_khr_byte_addressable_store cl_khr_fp64 cl_khr_3d_image_writes "                            \
    "cl_khr_depth_images cl_khr_gl_depth_images cl_khr_gl_msaa_sharing "                           \
    "cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "                       \
    "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics"

// Likewise the optional features of OpenCL C 3.0.
#define LANGUAGE_FEATURES                                                                          \
    "__opencl_c_images __opencl_c_3d_image_writes __opencl_c_fp64 __opencl_c_int64"

// These are there only with this option of clgl-cc, which the device gives where GL has them.
#define INT64_ATOMICS_EXTENSIONS "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics"
#define COMPILER_INT64_ATOMICS "--int64-atomics"

enum {
    MAX_SOURCE_BYTES = 64 << 20,
};

// How clgl-cc ends.
enum compiler_exit {
    COMPILER_BUILT = 0,
    COMPILER_FAILED = 1,
    COMPILER_BAD_OPTIONS = 2,
    COMPILER_MISSING = 3, // clang or libclc
};

// With this argument first, clgl-cc also writes a report to descriptor 3: a byte with its exit
// status, which a parent that ignores SIGCHLD cannot get otherwise; then the paths whose contents
// or absence the result depends on, each with its zero. With no paths, the result may not be
// cached.
#define COMPILER_REPORT "--report"

// As -c, but the source is followed by headers: a zero, a name, a zero and a text for each.
#define COMPILER_WITH_HEADERS "--with-headers"

#endif
