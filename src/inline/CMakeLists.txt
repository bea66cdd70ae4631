if(NOT TARGET clgl_context_backends)
    clgl_leave_out("the inline device"
        "EGL, GLX and Xlib (libegl-dev, libglx-dev, libopengl-dev, libx11-dev)")
    return()
endif()

# The device runs clgl-cc, which it finds from its own place.
clgl_room(inline_build build.c cache.c)
file(RELATIVE_PATH lib_to_bin "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_BINDIR}")
target_compile_definitions(clgl_inline_build PRIVATE CLGL_LIB_TO_BIN="${lib_to_bin}")

clgl_room(inline_calls
    code.c context.c device.c dispatch.c event.c gl_limits.c handoff.c image.c kernel.c launch.c
    map.c memory.c move.c object.c platform.c probe.c program.c queue.c rows.c sampler.c schedule.c
    sharing.c status.c storage.c stream.c transfer.c units.c unsupported.c worker.c
    building.c printer.c series.c)
target_compile_definitions(clgl_inline_calls PRIVATE CL_USE_DEPRECATED_OPENCL_1_1_APIS)

add_library(clgl_inline MODULE)
set_target_properties(clgl_inline PROPERTIES
    LINKER_LANGUAGE C LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_libraries(clgl_inline PRIVATE
    clgl_inside clgl_base clgl_base_child clgl_driver clgl_context_backends clgl_icd clgl_program
    clgl_inline_build clgl_inline_calls)
# Xlib, the drivers and the device's threads keep pointers to its code, so it is never unloaded.
target_link_options(clgl_inline PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" "LINKER:-z,nodelete")
install(TARGETS clgl_inline LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
