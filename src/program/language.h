// The OpenCL C that clgl-cc takes, on which it and the device must agree.
#ifndef CLGL_PROGRAM_LANGUAGE_H
#define CLGL_PROGRAM_LANGUAGE_H

// Each is a macro in kernels, and a word of the device's extensions.
#define LANGUAGE_EXTENSIONS                                                                        \
    "cl_khr_byte_addressable_store cl_khr_fp64 cl_khr_3d_image_writes "                            \
    "cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "                       \
    "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics"

// How clgl-cc ends.
enum compiler_exit {
    COMPILER_BUILT = 0,
    COMPILER_FAILED = 1,
    COMPILER_BAD_OPTIONS = 2,
    COMPILER_MISSING = 3, // clang cannot be run
};

#endif
