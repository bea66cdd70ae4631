find_package(Threads REQUIRED)

# EGL, GLX and Xlib give only their headers. The libraries are found at run time.
if(WIN32)
    clgl_room(context_backends wgl.c)
    set(system_libraries opengl32 gdi32 user32)
else()
    find_package(OpenGL QUIET COMPONENTS OpenGL EGL GLX)
    find_package(X11 QUIET)
    if(NOT (TARGET OpenGL::EGL AND TARGET OpenGL::GLX AND TARGET X11::X11))
        return()
    endif()
    clgl_room(context_backends egl.c glx.c)
    target_include_directories(clgl_context_backends SYSTEM PRIVATE
        ${OPENGL_EGL_INCLUDE_DIRS} ${OPENGL_GLX_INCLUDE_DIR} ${X11_INCLUDE_DIR})
    set(system_libraries Threads::Threads ${CMAKE_DL_LIBS})
endif()

# The programs' own glad, with global functions, as an application would have.
set(glad "${CMAKE_CURRENT_BINARY_DIR}/glad")
set(formats GL_ARB_texture_float GL_EXT_texture_format_BGRA8888 GL_EXT_texture_integer
    GL_EXT_texture_norm16 GL_EXT_texture_sRGB_R8 GL_EXT_texture_sRGB_RG8 GL_EXT_texture_snorm
    GL_EXT_color_buffer_float GL_OES_texture_stencil8)
clgl_generate_glad("${glad}" gl "gl:compatibility=4.6,gles2=3.2"
    "GL_ARB_buffer_storage;GL_ARB_cl_event;GL_EXT_memory_object;GL_EXT_memory_object_fd;GL_EXT_semaphore;GL_EXT_semaphore_fd;GL_NVX_gpu_memory_info;${formats}")
add_library(clgl_glad STATIC "${glad}/src/gl.c")
target_include_directories(clgl_glad SYSTEM PUBLIC "${glad}/include")

# For programs. It brings the few modules that it uses of the rooms below, as the library hides them.
add_library(clgl_context STATIC context.c $<TARGET_OBJECTS:clgl_context_backends>
    "$<FILTER:$<TARGET_OBJECTS:clgl_base>,INCLUDE,/(posix|windows)\\.[^/]*$>"
    "$<FILTER:$<TARGET_OBJECTS:clgl_driver>,INCLUDE,/window/[^/]*$>")
clgl_strict(clgl_context)
target_include_directories(clgl_context PUBLIC . PRIVATE ..)
target_link_libraries(clgl_context PUBLIC clgl_glad PRIVATE OpenCL::OpenCL ${system_libraries})
set_target_properties(clgl_glad clgl_context PROPERTIES POSITION_INDEPENDENT_CODE ON)
