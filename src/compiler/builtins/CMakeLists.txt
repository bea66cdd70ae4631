# clang's passes are off, as they are for kernels: clgl-cc optimises what a kernel calls.
set(bitcode "${CMAKE_CURRENT_BINARY_DIR}/builtins.bc")
add_custom_command(
    OUTPUT "${bitcode}"
    COMMAND "${CLGL_CLANG}" -target spir -cl-std=CL3.0 -cl-no-stdinc -include opencl-c.h
            -Xclang -cl-ext=-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue
            -O2 -Xclang -disable-llvm-passes -Xclang -opaque-pointers
            -Xclang -disable-lifetime-markers -fno-strict-aliasing
            -Wall -Wno-unused-function $<$<BOOL:${CLGL_WERROR}>:-Werror>
            -MD -MF "${bitcode}.d" -emit-llvm -c "${CMAKE_CURRENT_SOURCE_DIR}/builtins.cl" -o "${bitcode}"
    DEPENDS builtins.cl
    DEPFILE "${bitcode}.d"
    COMMENT "Compiling the built-in functions"
    COMMAND_EXPAND_LISTS VERBATIM)

add_library(clgl_builtins OBJECT builtins.c)
clgl_strict(clgl_builtins)
clgl_embed(clgl_builtins "${bitcode}")
target_link_libraries(clgl_builtins PRIVATE clgl_inside)
