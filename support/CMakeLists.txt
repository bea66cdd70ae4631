# The programs' own glad, with global functions, as an application would have.
set(glad "${CMAKE_CURRENT_BINARY_DIR}/glad")
clgl_generate_glad("${glad}" gl "gl:compatibility=4.6,gles2=3.2"
    "GL_ARB_buffer_storage;GL_ARB_cl_event;GL_EXT_memory_object;GL_EXT_memory_object_fd;GL_EXT_semaphore;GL_EXT_semaphore_fd;GL_NVX_gpu_memory_info")
add_library(clgl_glad STATIC "${glad}/src/gl.c")
target_include_directories(clgl_glad SYSTEM PUBLIC "${glad}/include")
