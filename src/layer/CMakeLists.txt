find_path(CLGL_LAYER_HEADERS CL/cl_layer.h HINTS ${OpenCL_INCLUDE_DIRS})
if(NOT (TARGET clgl_context_backends AND CLGL_LAYER_HEADERS))
    clgl_leave_out("the loader layer"
        "EGL, GLX, Xlib and the headers of OpenCL 3.0 (libegl-dev, libglx-dev, libopengl-dev, libx11-dev, opencl-c-headers)")
    return()
endif()
find_package(Threads REQUIRED)

clgl_room(layer_hooks
    callbacks.c commands.c context.c convert.c deferred.c devices.c enqueue.c events.c extensions.c
    facade.c fences.c group.c handoff.c layer.c memory.c move.c queues.c registry.c shared.c
    sharing.c snapshot.c transfers.c user_events.c)
target_link_libraries(clgl_layer_hooks PUBLIC m)
target_include_directories(clgl_layer_hooks SYSTEM PRIVATE ${CLGL_LAYER_HEADERS})

add_library(clgl_layer MODULE)
set_target_properties(clgl_layer PROPERTIES
    LINKER_LANGUAGE C LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_libraries(clgl_layer PRIVATE
    clgl_inside clgl_base clgl_driver clgl_context_backends clgl_transport clgl_engine clgl_api
    clgl_api_embed clgl_patterns clgl_icd clgl_layer_hooks)
# Xlib, the drivers and the layer's threads keep pointers to its code, so it is never unloaded.
target_link_options(clgl_layer PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" "LINKER:-z,nodelete")

file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
add_executable(clgl-run ../tools/run.c)
clgl_strict(clgl-run)
add_dependencies(clgl-run clgl_layer)
target_compile_definitions(clgl-run PRIVATE
    CLGL_VERSION="${PROJECT_VERSION}"
    CLGL_BIN_TO_LIB="${bin_to_lib}"
    CLGL_LAYER_FILE="$<TARGET_FILE_NAME:clgl_layer>")
target_include_directories(clgl-run SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(clgl-run PRIVATE ${CMAKE_DL_LIBS})

install(TARGETS clgl_layer LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
install(TARGETS clgl-run)
