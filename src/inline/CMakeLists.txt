if(NOT TARGET clgl_context_backends)
    clgl_leave_out("the inline device"
        "EGL, GLX and Xlib (libegl-dev, libglx-dev, libopengl-dev, libx11-dev)")
    return()
endif()

# The device runs clgl-cc, which it finds from its own place.
clgl_room(inline_build build.c cache.c)
file(RELATIVE_PATH lib_to_bin "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_BINDIR}")
target_compile_definitions(clgl_inline_build PRIVATE CLGL_LIB_TO_BIN="${lib_to_bin}")
