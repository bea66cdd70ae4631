# The back end reads the IR of one version of clang, and links that version's libclc.
find_path(CLGL_LLVM_HEADERS llvm-c/Core.h NO_DEFAULT_PATH
    PATHS /usr/lib/llvm-15/include /usr/lib64/llvm15/include /usr/lib/llvm15/include)
find_library(CLGL_LLVM LLVM-15 HINTS "${CLGL_LLVM_HEADERS}/../lib")
find_program(CLGL_CLANG clang-15 HINTS "${CLGL_LLVM_HEADERS}/../bin")
find_file(CLGL_LIBCLC nvptx--.bc PATHS /usr/lib/clc /usr/lib64/clc /usr/share/clc)
if(NOT (CLGL_LLVM_HEADERS AND CLGL_LLVM AND CLGL_CLANG AND CLGL_LIBCLC))
    clgl_leave_out("clgl-cc, the inline device's compiler"
        "LLVM, clang and libclc 15 (llvm-15-dev, clang-15, libclc-15)")
    return()
endif()

add_subdirectory(builtins)

add_executable(clgl-cc
    clang.c headers.c inputs.c main.c options.c parts.c words.c translate.c
    glsl/arithmetic.c glsl/arrays.c glsl/body.c glsl/kernel.c glsl/primitives.c glsl/structure.c
    glsl/support.c glsl/writer.c
    ir/compiler.c ir/flow.c ir/lanes.c ir/map.c ir/values.c
    passes/comparisons.c passes/limits.c passes/natives.c passes/products.c
    passes/bitcasts.c passes/constants.c passes/copies.c passes/displacements.c passes/expose.c
    passes/fuse.c passes/inline.c passes/link.c passes/memory.c passes/offsets.c
    passes/optimize.c passes/refuse.c passes/signature.c passes/targets.c passes/wide.c
    passes/printf.c
)
clgl_strict(clgl-cc)
target_compile_definitions(clgl-cc PRIVATE CLGL_CLANG="${CLGL_CLANG}" CLGL_LIBCLC="${CLGL_LIBCLC}")
target_include_directories(clgl-cc SYSTEM PRIVATE "${CLGL_LLVM_HEADERS}")
target_link_libraries(clgl-cc PRIVATE
    clgl_inside clgl_base_child clgl_builtins clgl_program "${CLGL_LLVM}" m)

install(TARGETS clgl-cc)
