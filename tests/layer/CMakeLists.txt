find_package(OpenGL REQUIRED COMPONENTS EGL)
find_package(Threads REQUIRED)
find_package(X11 REQUIRED)

add_executable(clgl-layer-test
    main.c fixture.c buffers.c leniency.c choice.c closing.c contexts.c discovery.c events.c
    formats.c images.c threads.c contents.c jobs.c waiting.c)
clgl_strict(clgl-layer-test)
target_link_libraries(clgl-layer-test PRIVATE
    clgl_context OpenCL::OpenCL OpenGL::EGL PkgConfig::CMOCKA Threads::Threads X11::X11)

# A second copy, which the loader takes for another layer. It plays a driver that shares.
set(lower "${CMAKE_CURRENT_BINARY_DIR}/libclgl_lower_layer.so")
add_custom_command(OUTPUT "${lower}" DEPENDS clgl_layer VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_FILE:clgl_layer>" "${lower}")
add_custom_target(clgl_lower_layer ALL DEPENDS "${lower}")
add_dependencies(clgl-layer-test clgl_layer clgl_lower_layer)

set(layer "$<TARGET_FILE:clgl_layer>")

# add_layer_test(<name> COMMAND ... [LABELS ...] [ENVIRONMENT ...])
function(add_layer_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;LABELS;ENVIRONMENT")
    add_test(NAME layer.${name} COMMAND ${arg_COMMAND})
    set_tests_properties(layer.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300
        LABELS "${arg_LABELS}" ENVIRONMENT "${arg_ENVIRONMENT}")
endfunction()

set(topics discovery contexts buffers images formats contents events failures leniency jobs closing)
set(two_devices "POCL_DEVICES=pthread pthread")
foreach(system IN ITEMS egl glx)
    set(program clgl-layer-test ${system})
    add_layer_test(${system} COMMAND ${program} ${topics} ENVIRONMENT "OPENCL_LAYERS=${layer}")
    add_layer_test(${system}.threads COMMAND ${program} threads waiting LABELS threads
        ENVIRONMENT "OPENCL_LAYERS=${layer}")
    add_layer_test(${system}.choice COMMAND ${program} choice ENVIRONMENT "OPENCL_LAYERS=${layer}"
        CLGL_LOG=info CLGL_ROUTE=none CLGL_SYNC=none CLGL_DEVICE=none)
endforeach()

# Where the driver shares under GLX, this is what reaches the layer's own code there.
add_layer_test(glx.external COMMAND clgl-layer-test glx threads waiting ${topics}
    ENVIRONMENT "OPENCL_LAYERS=${layer}" CLGL_LAYER_ROUTE=external)
add_layer_test(egl.copy COMMAND clgl-layer-test egl threads buffers images contents events
    ENVIRONMENT "OPENCL_LAYERS=${layer}" CLGL_LAYER_ROUTE=copy)
add_layer_test(two-devices COMMAND clgl-layer-test egl contexts LABELS host
    ENVIRONMENT "OPENCL_LAYERS=${layer}" OCL_ICD_VENDORS=pocl.icd ${two_devices})
add_layer_test(pass-through COMMAND clgl-layer-test egl choice buffers images events LABELS host
    ENVIRONMENT "OPENCL_LAYERS=${lower}:${layer}" CLGL_LOG=info CLGL_TEST_TWO_LAYERS=1)
add_layer_test(rusticl COMMAND clgl-layer-test egl buffers formats LABELS host
    ENVIRONMENT "OPENCL_LAYERS=${layer}" OCL_ICD_VENDORS=rusticl.icd RUSTICL_ENABLE=llvmpipe)

clgl_add_shim(clgl_as_nvidia as_nvidia.c)
add_layer_test(as-nvidia COMMAND clgl-layer-test egl contexts leniency LABELS host
    ENVIRONMENT "OPENCL_LAYERS=$<TARGET_FILE:clgl_as_nvidia>:${layer}")
clgl_add_shim(clgl_few_formats few_formats.c)
add_layer_test(few-formats COMMAND clgl-layer-test egl formats
    ENVIRONMENT "OPENCL_LAYERS=$<TARGET_FILE:clgl_few_formats>:${layer}"
    CLGL_QUIRKS=+no_copy_to_1d_array)
clgl_add_shim(clgl_as_intel as_intel.c)
target_link_libraries(clgl_as_intel PRIVATE ${CMAKE_DL_LIBS})
add_layer_test(as-intel COMMAND clgl-layer-test egl contexts LABELS host
    ENVIRONMENT "OPENCL_LAYERS=$<TARGET_FILE:clgl_as_intel>:${layer}")

clgl_add_driver_test(layer)
if(TARGET test-driver-layer)
    target_include_directories(test-driver-layer PRIVATE "${PROJECT_SOURCE_DIR}/src")
    target_link_libraries(test-driver-layer PRIVATE
        clgl_layer_hooks clgl_icd clgl_context_backends clgl_api_embed)
endif()

clgl_add_suite(NAME layer.suite.egl.event SYSTEM egl ROUTE native SYNC event REQUIRED
    ENVIRONMENT "OPENCL_LAYERS=${layer}")
clgl_add_suite(NAME layer.suite.glx.implicit SYSTEM glx ROUTE native SYNC implicit REQUIRED
    LABELS host ENVIRONMENT "OPENCL_LAYERS=${layer}")
clgl_add_suite(NAME layer.suite.egl.finish SYSTEM egl ROUTE native SYNC finish REQUIRED
    TOPICS pingpong handoff queues ENVIRONMENT "OPENCL_LAYERS=${layer}")

# These load the layer into programs that have no sanitizer's runtime.
if(CLGL_SANITIZE)
    return()
endif()

add_library(clgl_old_loader SHARED old_loader.c)
clgl_strict(clgl_old_loader)
target_include_directories(clgl_old_loader SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
set_target_properties(clgl_old_loader PROPERTIES OUTPUT_NAME OpenCL SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/old-loader")
add_layer_test(run LABELS host COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run.sh"
    "$<TARGET_FILE:clgl-run>" "${layer}" "$<TARGET_FILE:clgl-layer-test>"
    "$<TARGET_FILE_DIR:clgl_old_loader>")

# Debian's Python modules are for its own Python, which may not be the first on the path.
find_program(CLGL_PYTHON python3 HINTS /usr/bin)
if(CLGL_PYTHON)
    add_layer_test(pyopencl LABELS host ENVIRONMENT PYOPENCL_NO_CACHE=1
        COMMAND clgl-run "${CLGL_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/vbo.py")
endif()
