# The inline device, as a plain OpenCL program sees it through the loader.
find_package(Threads REQUIRED)

add_executable(clgl-inline-test ../layer/main.c ../layer/fixture.c
    depth.c
    events.c failures.c gl_calls.c helpers.c images.c launches.c objects.c rounds.c state.c threads.c
    transfers.c)
clgl_strict(clgl-inline-test)
clgl_embed(clgl-inline-test kernels.cl)
clgl_embed(clgl-inline-test depth.cl ../program/format-2.bin)
target_compile_definitions(clgl-inline-test PRIVATE INLINE_TOPICS)
target_include_directories(clgl-inline-test PRIVATE . ../layer)
target_link_libraries(clgl-inline-test PRIVATE
    clgl_context OpenCL::OpenCL PkgConfig::CMOCKA Threads::Threads ${CMAKE_DL_LIBS})
# The device finds the window system with dlsym.
set_target_properties(clgl-inline-test PROPERTIES ENABLE_EXPORTS ON)
add_dependencies(clgl-inline-test clgl_inline clgl-cc)

# add_inline_test(<name> COMMAND ... [LABELS ...] [ENVIRONMENT ...])
function(add_inline_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;LABELS;ENVIRONMENT")
    list(APPEND arg_ENVIRONMENT "OCL_ICD_VENDORS=$<TARGET_FILE:clgl_inline>"
        "CLGL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
    add_test(NAME inline.device.${name} COMMAND ${arg_COMMAND})
    set_tests_properties(inline.device.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300
        LABELS "${arg_LABELS}" ENVIRONMENT "${arg_ENVIRONMENT}")
endfunction()

add_inline_test(egl
    COMMAND clgl-inline-test egl objects transfers images launches state failures rounds)
add_inline_test(egl.depth COMMAND clgl-inline-test egl depth)
add_inline_test(egl.threads COMMAND clgl-inline-test egl events threads LABELS threads)
add_inline_test(glx COMMAND clgl-inline-test glx threads failures)
add_inline_test(write-marks COMMAND clgl-inline-test egl launches failures LABELS host
    ENVIRONMENT CLGL_QUIRKS=+stale_host_copies)
add_inline_test(gl-4.3 COMMAND clgl-inline-test egl images events LABELS host
    ENVIRONMENT MESA_GL_VERSION_OVERRIDE=4.3 MESA_EXTENSION_OVERRIDE=-GL_ARB_query_buffer_object)

# What the layer's tests ask of cl_khr_gl_sharing.
if(TARGET clgl-layer-test)
    add_inline_test(sharing.egl COMMAND clgl-layer-test egl
        discovery contexts buffers images formats contents events failures leniency jobs closing)
    add_inline_test(sharing.threads COMMAND clgl-layer-test egl threads waiting LABELS threads)
    add_inline_test(sharing.glx COMMAND clgl-layer-test glx contexts leniency closing)
endif()
