find_package(Threads REQUIRED)

# Both loaders keep their functions in a struct, not in globals. Of Vulkan's, only the types are used.
set(glad "${CMAKE_CURRENT_BINARY_DIR}/glad")
set(gl_extensions
    GL_ANGLE_pack_reverse_row_order
    GL_ARB_buffer_storage GL_ARB_cl_event GL_ARB_clear_buffer_object GL_ARB_copy_image
    GL_ARB_gpu_shader_int64 GL_ARB_query_buffer_object GL_NVX_gpu_memory_info
    GL_ARB_multi_bind GL_ARB_shader_image_load_store
    GL_ARB_texture_buffer_range GL_ARB_texture_cube_map_array GL_ARB_texture_storage
    GL_EXT_buffer_storage GL_EXT_disjoint_timer_query GL_EXT_memory_object
    GL_EXT_memory_object_fd GL_EXT_semaphore GL_EXT_semaphore_fd GL_MESA_pack_invert
    GL_NV_conditional_render GL_NV_shader_atomic_int64 GL_NV_shader_buffer_load GL_NV_gpu_shader5
    GL_OES_texture_float_linear
    # Formats, and the state that a draw must set aside.
    GL_ARB_ES2_compatibility GL_ARB_texture_float GL_ARB_texture_stencil8 GL_EXT_texture_format_BGRA8888
    GL_EXT_texture_integer GL_EXT_texture_norm16 GL_EXT_texture_sRGB_R8 GL_EXT_texture_sRGB_RG8
    GL_EXT_texture_snorm GL_EXT_texture_storage GL_NV_depth_buffer_float GL_OES_texture_stencil8
    GL_ARB_viewport_array GL_EXT_clip_cull_distance GL_EXT_depth_bounds_test GL_EXT_geometry_shader
    GL_OES_draw_buffers_indexed GL_OES_texture_half_float GL_OES_viewport_array GL_EXT_window_rectangles)
clgl_generate_glad("${glad}" gl "gl:compatibility=4.6,gles2=3.2" "${gl_extensions}" --mx)
clgl_generate_glad("${glad}" vulkan "vulkan=1.1"
    "VK_KHR_external_memory_fd;VK_KHR_external_semaphore_fd" --mx)

# glad's four functions get names of their own, so that an application can link its glad too.
set(glad_names "")
foreach(name IN ITEMS GLContext GLContextUserPtr GLES2Context GLES2ContextUserPtr)
    list(APPEND glad_names "gladLoad${name}=clgli_gladLoad${name}")
endforeach()

# What every room is compiled with.
add_library(clgl_inside INTERFACE)
target_compile_definitions(clgl_inside INTERFACE
    ${glad_names} CLGL_BUILDING CLGL_VERSION_TEXT="${PROJECT_VERSION}")
target_compile_options(clgl_inside INTERFACE $<$<BOOL:${CLGL_ASSERTS}>:-UNDEBUG>)
target_include_directories(clgl_inside INTERFACE . ../include)
target_include_directories(clgl_inside SYSTEM INTERFACE "${glad}/include" ${OpenCL_INCLUDE_DIRS})
target_link_libraries(clgl_inside INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
add_custom_target(clgl_loaders DEPENDS "${glad}/src/gl.c" "${glad}/include/glad/vulkan.h")

# clgl_room(<room> <source>...): the target clgl_<room>. docs/architecture.md says what each may use.
function(clgl_room room)
    add_library(clgl_${room} OBJECT ${ARGN})
    clgl_strict(clgl_${room})
    set_target_properties(clgl_${room} PROPERTIES
        POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
    target_link_libraries(clgl_${room} PRIVATE clgl_inside)
    add_dependencies(clgl_${room} clgl_loaders)
endfunction()

clgl_room(base
    base/error.c base/log.c base/text.c base/trace.c base/variables.c
    base/$<IF:$<BOOL:${WIN32}>,windows,posix>.c)
if(NOT WIN32)
    # For clgl-cc and the inline device alone.
    clgl_room(base_child base/child.c base/file.c)
endif()
clgl_room(driver
    driver/convert.c driver/format.c driver/quirks.c
    driver/cl/context.c driver/cl/image.c driver/cl/info.c driver/cl/inline_loader.c
    driver/cl/memory.c driver/cl/names.c
    driver/gl/buffer.c driver/gl/compute.c driver/gl/conditional.c driver/gl/context.c
    driver/gl/describe.c driver/gl/fast_copy.c driver/gl/framebuffer.c driver/gl/pixel_store.c
    driver/gl/guard.c driver/gl/mutable.c
    driver/gl/staging.c driver/gl/texels.c driver/gl/texture.c driver/gl/write_mark.c
    driver/gl/converter.c driver/gl/draw.c driver/gl/host_texels.c driver/gl/pixels.c
    driver/gl/sampling.c driver/gl/timestamps.c driver/gl/transfer.c
    driver/vulkan/vulkan.c "${glad}/guarded.c"
    driver/window/symbols.c driver/window/window.c)
clgl_room(transport
    transport/batch.c transport/contents.c transport/counters.c transport/gl_semaphore.c
    transport/heap.c transport/leak.c transport/stage.c transport/storage.c transport/visibility.c
    transport/timeline.c transport/timer.c transport/watch.c
    transport/transport.c transport/wait.c transport/route/copy.c transport/route/external.c
    transport/route/mapped.c transport/route/native.c transport/route/table.c
    transport/sync/event.c transport/sync/finish.c transport/sync/implicit.c
    transport/sync/semaphore.c transport/sync/semaphore_pool.c transport/sync/table.c)
clgl_room(engine engine/device.c engine/handoff.c engine/method.c engine/place.c engine/probe.c)
clgl_room(api
    api/announce.c
    api/bridge.c api/bridge_queries.c api/chain.c api/change.c api/checks.c api/handoff.c api/object.c api/object_queries.c
    api/overlap.c api/params.c api/program.c api/request.c api/slab.c api/timer.c api/view.c)
# For the layer alone.
clgl_room(api_embed api/embed.c)
# The one file that calls the OpenCL loader. The layer, which lies below that, is built without it.
clgl_room(api_create api/create.c)
clgl_room(patterns
    patterns/readback/readback.c patterns/readback/request.c patterns/reduce/channel.c
    patterns/reduce/in_cl.c patterns/reduce/in_gl.c
    patterns/reduce/reduce.c patterns/ring/ring.c patterns/ring/turns.c)

clgl_embed(clgl_driver ../shaders/copy.comp ../shaders/texels.glsl)
clgl_embed(clgl_patterns ../kernels/channel.cl ../kernels/reduce.cl ../shaders/reduce.comp)
file(CONFIGURE OUTPUT "${glad}/guarded.c"
    CONTENT "#include \"driver/gl/glad_guard.h\"\n#include \"src/gl.c\"\n")
set_source_files_properties("${glad}/guarded.c" PROPERTIES COMPILE_OPTIONS -w)

set(objects base driver transport engine api api_create patterns)
list(TRANSFORM objects REPLACE ".+" "$<TARGET_OBJECTS:clgl_\\0>")
add_library(clgl SHARED ${objects})
add_library(clgl_static STATIC ${objects})
set_target_properties(clgl PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
# With MSVC, the DLL's import library is clgl.lib.
if(NOT MSVC)
    set_target_properties(clgl_static PROPERTIES OUTPUT_NAME clgl)
endif()
target_compile_definitions(clgl_static INTERFACE CLGL_STATIC)
foreach(library IN ITEMS clgl clgl_static)
    set_target_properties(${library} PROPERTIES LINKER_LANGUAGE C)
    target_include_directories(${library} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${library} PUBLIC OpenCL::OpenCL PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
    add_library(clgl::${library} ALIAS ${library})
endforeach()
