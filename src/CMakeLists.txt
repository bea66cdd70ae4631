find_package(Threads REQUIRED)

# Both loaders keep their functions in a struct, not in globals. Of Vulkan's, only the types are used.
set(glad "${CMAKE_CURRENT_BINARY_DIR}/glad")
set(gl_extensions
    GL_ANGLE_pack_reverse_row_order
    GL_ARB_buffer_storage GL_ARB_cl_event GL_ARB_clear_buffer_object GL_ARB_copy_image
    GL_ARB_multi_bind GL_ARB_shader_image_load_store
    GL_ARB_texture_buffer_range GL_ARB_texture_cube_map_array GL_ARB_texture_storage
    GL_EXT_buffer_storage GL_EXT_memory_object
    GL_EXT_memory_object_fd GL_EXT_semaphore GL_EXT_semaphore_fd GL_MESA_pack_invert
    GL_NV_conditional_render GL_NV_shader_buffer_load GL_NV_gpu_shader5
    GL_OES_texture_float_linear)
clgl_generate_glad("${glad}" gl "gl:compatibility=4.6,gles2=3.2" "${gl_extensions}" --mx)
clgl_generate_glad("${glad}" vulkan "vulkan=1.1"
    "VK_KHR_external_memory_fd;VK_KHR_external_semaphore_fd" --mx)

# glad's four functions get names of their own, so that an application can link its glad too.
set(glad_names "")
foreach(name IN ITEMS GLContext GLContextUserPtr GLES2Context GLES2ContextUserPtr)
    list(APPEND glad_names "gladLoad${name}=clgli_gladLoad${name}")
endforeach()

# All of the library but the file that calls the OpenCL loader. The layer is built on it too.
add_library(clgl_core OBJECT
    bridge.c contents.c convert.c error.c format.c handoff.c method.c object.c object_checks.c
    object_queries.c params.c phases.c probe.c program.c readback.c shape.c stats.c storage.c
    trace.c wait.c
    cl/device.c cl/image.c cl/info.c cl/memory.c cl/queue.c
    gl/buffer.c gl/compute.c gl/conditional.c gl/context.c gl/describe.c gl/fast_copy.c
    gl/framebuffer.c gl/pixel_store.c gl/staging.c gl/texels.c gl/texture.c gl/touch.c
    os/$<IF:$<BOOL:${WIN32}>,windows,posix>.c
    reduce/in_cl.c reduce/in_gl.c reduce/reduce.c
    ring/ring.c ring/turns.c
    route/common.c route/copy.c route/external.c route/heap.c route/mapped.c route/native.c
    route/table.c
    sync/event.c sync/finish.c sync/implicit.c sync/semaphore.c sync/semaphore_pool.c sync/table.c
    vulkan/vulkan.c
    window/window.c
    "${glad}/src/gl.c" "${glad}/include/glad/vulkan.h")
clgl_strict(clgl_core)
clgl_embed(clgl_core ../kernels/reduce.cl ../shaders/copy.comp ../shaders/reduce.comp)
set_source_files_properties("${glad}/src/gl.c" PROPERTIES
    COMPILE_OPTIONS "-w;-include;${CMAKE_CURRENT_SOURCE_DIR}/gl/glad_guard.h")
set_target_properties(clgl_core PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_compile_definitions(clgl_core
    PUBLIC ${glad_names} PRIVATE CLGL_BUILDING CLGL_VERSION_TEXT="${PROJECT_VERSION}")
target_include_directories(clgl_core PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include")
target_include_directories(clgl_core SYSTEM PUBLIC "${glad}/include" ${OpenCL_INCLUDE_DIRS})
target_link_libraries(clgl_core PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

add_library(clgl_loader OBJECT create.c)
clgl_strict(clgl_loader)
set_target_properties(clgl_loader PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_compile_definitions(clgl_loader PRIVATE CLGL_BUILDING)
target_link_libraries(clgl_loader PRIVATE clgl_core)

set(objects $<TARGET_OBJECTS:clgl_core> $<TARGET_OBJECTS:clgl_loader>)
add_library(clgl SHARED ${objects})
add_library(clgl_static STATIC ${objects})
set_target_properties(clgl PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(clgl_static PROPERTIES OUTPUT_NAME clgl)
target_compile_definitions(clgl_static INTERFACE CLGL_STATIC)
foreach(library IN ITEMS clgl clgl_static)
    set_target_properties(${library} PROPERTIES LINKER_LANGUAGE C)
    target_include_directories(${library} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${library} PUBLIC OpenCL::OpenCL PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
    add_library(clgl::${library} ALIAS ${library})
endforeach()
