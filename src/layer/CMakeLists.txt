# The layer uses these headers for their types only: it calls the libraries that the program has.
find_path(CLGL_EGL_HEADERS EGL/eglext.h)
find_path(CLGL_GLX_HEADERS GL/glx.h)
find_path(CLGL_XLIB_HEADERS X11/Xlibint.h)
find_path(CLGL_LAYER_HEADERS CL/cl_layer.h HINTS ${OpenCL_INCLUDE_DIRS})
if(NOT (CLGL_EGL_HEADERS AND CLGL_GLX_HEADERS AND CLGL_XLIB_HEADERS AND CLGL_LAYER_HEADERS))
    clgl_leave_out("the loader layer"
        "the headers of EGL, GLX, Xlib and OpenCL 3.0 (libegl-dev, libgl-dev, libx11-dev, opencl-c-headers)")
    return()
endif()
find_package(Threads REQUIRED)

add_library(clgl_layer MODULE
    chores.c context.c core.c devices.c enqueue.c events.c extensions.c fences.c gl_access.c
    gl_calls.c gl_thread.c handoff.c layer.c memory.c private_egl.c private_glx.c properties.c
    registry.c shared.c sharing.c symbols.c waits.c)
clgl_strict(clgl_layer)
set_target_properties(clgl_layer PROPERTIES
    C_VISIBILITY_PRESET hidden LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_include_directories(clgl_layer SYSTEM PRIVATE
    ${CLGL_EGL_HEADERS} ${CLGL_GLX_HEADERS} ${CLGL_XLIB_HEADERS} ${CLGL_LAYER_HEADERS})
target_link_libraries(clgl_layer PRIVATE
    clgl_inside clgl_base clgl_driver clgl_transport clgl_engine clgl_api clgl_patterns)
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
