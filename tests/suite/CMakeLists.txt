# The program that runs the rooms' topics on real drivers, and the runs of it. Each room's
# CMakeLists.txt adds its topics, and main.c lists them.
set(fixtures real/checked_buffer.c real/checked_image.c real/checked_image_cl.c
    real/checked_image_es.c
    real/checked_image_gl.c real/checked_patterns.c real/cl_side.c real/format.c real/gl_side.c
    real/gl_state.c real/old_gl.c real/queue_block.c real/stalls.c real/suite.c)
set(programs real/images.cl real/sample.comp real/step.comp real/step.vert real/steps.cl)
list(TRANSFORM fixtures PREPEND ../fixtures/)
list(TRANSFORM programs PREPEND ../fixtures/)
add_executable(clgl-suite main.c ${fixtures})
clgl_strict(clgl-suite)
clgl_embed(clgl-suite ${programs})
target_include_directories(clgl-suite PRIVATE ../fixtures/real)
target_link_libraries(clgl-suite PRIVATE clgl::clgl clgl_context clgl_checks)
if(NOT WIN32)
    target_link_libraries(clgl-suite PRIVATE ${CMAKE_DL_LIBS} m)
    # For clgl to find them: see fixtures/real/old_gl.c.
    target_link_options(clgl-suite PRIVATE LINKER:--export-dynamic-symbol=eglGetProcAddress
                                           LINKER:--export-dynamic-symbol=glXGetProcAddressARB)
    pkg_check_modules(SUITE_CJSON QUIET IMPORTED_TARGET libcjson)
    if(SUITE_CJSON_FOUND)
        target_link_libraries(clgl-suite PRIVATE PkgConfig::SUITE_CJSON)
        target_compile_definitions(clgl-suite PRIVATE HAVE_CJSON)
    else()
        clgl_leave_out("the test of CLGL_TRACE" "cJSON (libcjson-dev)")
    endif()
endif()

# clgl_add_suite(NAME <test> [SYSTEM s] [PROFILE p] [ROUTE r] [SYNC s] [DEVICE d] [TEST glob]
#                [RENDERER r] [REQUIRED] [TOPICS topic...] [LABELS label...]
#                [ENVIRONMENT name=value...])
# Registers one run of clgl-suite, whose --help explains the values.
function(clgl_add_suite)
    set(options SYSTEM PROFILE ROUTE SYNC DEVICE RENDERER TEST)
    cmake_parse_arguments(PARSE_ARGV 0 arg REQUIRED "NAME;${options}" "TOPICS;LABELS;ENVIRONMENT")
    list(JOIN arg_TOPICS "," arg_TOPICS)
    set(arguments)
    foreach(option IN LISTS options ITEMS TOPICS)
        if(arg_${option})
            string(TOLOWER "--${option}" flag)
            list(APPEND arguments "${flag}" "${arg_${option}}")
        endif()
    endforeach()
    if(arg_REQUIRED)
        list(APPEND arguments --required)
    endif()
    add_test(NAME ${arg_NAME} COMMAND clgl-suite ${arguments})
    set_tests_properties(${arg_NAME} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300
        LABELS "${arg_LABELS}" ENVIRONMENT "${arg_ENVIRONMENT}")
endfunction()

if(WIN32)
    set(systems wgl)
else()
    set(systems egl glx)
endif()
list(GET systems 0 first_system)

# <kind>.<system>.<route>.<sync> for each method in the list.
function(add_methods kind system methods)
    foreach(method IN LISTS methods)
        string(REPLACE "." ";" parts ${method})
        list(GET parts 0 route)
        list(GET parts 1 sync)
        clgl_add_suite(NAME ${kind}.${system}.${method} SYSTEM ${system} ROUTE ${route}
                       SYNC ${sync} ${ARGN})
    endforeach()
endfunction()

set(host_methods mapped.finish copy.finish)
set(native_methods native.event native.implicit native.finish)
set(other_methods external.semaphore external.finish ${host_methods})

# A method's whole suite runs under one window system: GLX for `native`, as NVIDIA shares only
# there. The other system gets a round trip, and the topics that change the current context.
set(context_topics TOPICS pingpong misuse destroy state rings many_buffers)
if(WIN32)
    add_methods(suite wgl "${native_methods};${other_methods}")
else()
    add_methods(suite glx "${native_methods}")
    add_methods(suite egl "${other_methods}")
    add_methods(suite egl "${native_methods}" ${context_topics})
    add_methods(suite glx "${other_methods}" ${context_topics})
endif()
foreach(system IN LISTS systems)
    add_methods(suite.threads ${system} "${native_methods};${other_methods}"
                TOPICS threads LABELS threads)
    clgl_add_suite(NAME suite.${system}.auto SYSTEM ${system}
                   TOPICS choice handoff formats textures model)
endforeach()
clgl_add_suite(NAME suite.large SYSTEM ${first_system} TOPICS large)
clgl_add_suite(NAME suite.no-device SYSTEM ${first_system} TOPICS no_device LABELS host
               ENVIRONMENT "OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/no-vendors"
                           "LD_LIBRARY_PATH=${lone_library}")
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/no-vendors")

# The variants run the topics that their difference can touch.
set(gl_topics access buffers many_buffers misuse misuse_images destroy state formats textures rings
    readback reduce model wrapping chains image_patterns conditional conversion)
set(cl_topics access buffers commands many_buffers queues destroy formats rings readback model)

set(compatibility PROFILE compatibility TOPICS state formats conversion wrapping display_lists)
clgl_add_suite(NAME suite.compatibility.${first_system}.auto SYSTEM ${first_system} ${compatibility})
if(WIN32)
    return()
endif()

add_methods(suite.compatibility glx native.event ${compatibility})

# Mesa then also refuses the enums of newer versions, which hiding functions cannot do.
set(newer ARB_buffer_storage ARB_clear_buffer_object ARB_clear_texture ARB_compute_shader
    ARB_copy_image ARB_direct_state_access ARB_get_texture_sub_image ARB_internalformat_query2
    ARB_separate_shader_objects ARB_shader_image_load_store ARB_shader_storage_buffer_object
    ARB_shader_subroutine ARB_texture_buffer_range ARB_texture_storage ARB_texture_view
    ARB_transform_feedback2 ARB_viewport_array)
list(JOIN newer " -GL_" newer)
clgl_add_suite(NAME suite.gl33.egl.auto SYSTEM egl PROFILE gl33 TOPICS pingpong ${gl_topics}
               ENVIRONMENT MESA_GL_VERSION_OVERRIDE=3.3 "MESA_EXTENSION_OVERRIDE=-GL_${newer}")
add_methods(suite.gl33 glx native.event PROFILE gl33 TOPICS ${gl_topics})

set(es31 MESA_GLES_VERSION_OVERRIDE=3.1)
clgl_add_suite(NAME suite.es.egl.auto SYSTEM egl PROFILE es TOPICS ${gl_topics} timer
               ENVIRONMENT ${es31})
add_methods(suite.es egl copy.finish PROFILE es TOPICS access state formats rings readback model
            ENVIRONMENT ${es31} MESA_EXTENSION_OVERRIDE=-GL_EXT_buffer_storage)

clgl_add_suite(NAME suite.pocl-by-name SYSTEM egl DEVICE pocl REQUIRED TOPICS handoff LABELS host)
clgl_add_suite(NAME suite.rusticl.egl.auto SYSTEM egl DEVICE rusticl TOPICS ${cl_topics} reduce
               LABELS host ENVIRONMENT RUSTICL_ENABLE=llvmpipe)
# Alone, the work is slow to start, which shows memory that is freed too early.
clgl_add_suite(NAME suite.rusticl.egl.reduce SYSTEM egl DEVICE rusticl TOPICS reduce
               TEST "on_the_queue_that_acquired*" LABELS host ENVIRONMENT RUSTICL_ENABLE=llvmpipe)
clgl_add_suite(NAME suite.rusticl.egl.timer SYSTEM egl DEVICE rusticl TOPICS timer
               TEST kernels_are_right_or_unknown LABELS host ENVIRONMENT RUSTICL_ENABLE=llvmpipe)
# Under NVIDIA's name, Mesa takes the library's ways round that driver on real texels. It leaks the
# name's default, so a sanitized build goes without.
if(NOT CLGL_SANITIZE)
    clgl_add_suite(NAME suite.as-nvidia.egl.formats SYSTEM egl TOPICS formats textures state
                   LABELS host ENVIRONMENT "force_gl_vendor=NVIDIA Corporation")
endif()
# zink's faults show on lavapipe. Without that, the test is skipped.
clgl_add_suite(NAME suite.zink.egl.auto SYSTEM egl RENDERER zink TOPICS rings formats conditional
               conversion
               LABELS host ENVIRONMENT GALLIUM_DRIVER=zink LIBGL_ALWAYS_SOFTWARE=1)
add_methods(suite.two-devices egl "${host_methods}" DEVICE beside-gpu TOPICS pingpong handoff
            ${cl_topics})
add_methods(suite.one-context egl "${host_methods}" DEVICE pocl TOPICS two_queues LABELS host
            ENVIRONMENT "POCL_DEVICES=pthread pthread")

if(has_inline)
    add_dependencies(clgl-suite clgl_inline clgl-cc)
    set(inline DEVICE inline REQUIRED)
    clgl_add_suite(NAME suite.inline.egl.native.implicit SYSTEM egl ROUTE native SYNC implicit ${inline})
    clgl_add_suite(NAME suite.inline.glx.auto SYSTEM glx DEVICE inline TOPICS inline handoff destroy)
    # The device cannot run in ES, and makes a context of its own. EGL has no driver to give one.
    clgl_add_suite(NAME suite.inline.glx.no-egl SYSTEM glx PROFILE es ${inline} TOPICS pingpong
                   ENVIRONMENT "__EGL_VENDOR_LIBRARY_FILENAMES=${CMAKE_CURRENT_BINARY_DIR}/no-vendors/none")
    clgl_add_suite(NAME suite.inline.threads SYSTEM egl ${inline} TOPICS threads LABELS threads)
endif()
