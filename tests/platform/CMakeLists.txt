set(here "${CMAKE_CURRENT_SOURCE_DIR}")

# platform_test(<name> [HOST] <command>...)
function(platform_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg HOST "" "")
    add_test(NAME platform.${name} COMMAND ${arg_UNPARSED_ARGUMENTS})
    set_tests_properties(platform.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
    if(arg_HOST)
        set_tests_properties(platform.${name} PROPERTIES LABELS host)
    endif()
endfunction()

# An application's own glad, of each kind, beside the library's.
set(mx "${CMAKE_CURRENT_BINARY_DIR}/glad_mx")
clgl_generate_glad("${mx}" gl "gl:core=3.3" "GL_KHR_debug" --mx)
add_library(platform_glad_mx STATIC "${mx}/src/gl.c")
target_include_directories(platform_glad_mx SYSTEM PUBLIC "${mx}/include")
add_library(platform_glad_global ALIAS clgl_glad)

foreach(glad global mx)
    add_library(platform_round_trip_${glad} OBJECT round_trip.c)
    clgl_strict(platform_round_trip_${glad})
    # Only the headers, which leaves the choice of library to each program.
    target_include_directories(platform_round_trip_${glad} PRIVATE "${PROJECT_SOURCE_DIR}/include")
    target_compile_definitions(platform_round_trip_${glad} PRIVATE CLGL_STATIC)
    target_link_libraries(platform_round_trip_${glad} PRIVATE platform_glad_${glad} OpenCL::OpenCL)

    foreach(library clgl clgl_static)
        set(program platform_glad_${glad}_${library})
        add_executable(${program} own_glad.c)
        clgl_strict(${program})
        target_link_libraries(${program} PRIVATE
            platform_round_trip_${glad} clgl_context clgl::${library})
        # The dynamic linker then offers the program's glad to the library, as in a plug-in host.
        set_target_properties(${program} PROPERTIES ENABLE_EXPORTS ON)
        platform_test(glad_${glad}.${library} ${program})
    endforeach()
endforeach()

if(WIN32)
    return()
endif()

find_package(SDL2 CONFIG QUIET)
if(TARGET SDL2::SDL2)
    find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
    add_executable(platform_sdl sdl.c)
    clgl_strict(platform_sdl)
    target_link_libraries(platform_sdl PRIVATE
        platform_round_trip_global clgl::clgl SDL2::SDL2 OpenGL::EGL)
    platform_test(sdl.glx HOST platform_sdl x11 glx)
    platform_test(sdl.egl HOST platform_sdl x11 egl)
    platform_test(sdl.wayland HOST "${here}/under_weston.sh" $<TARGET_FILE:platform_sdl> wayland egl)
    # SDL leaks, and unloads the GL driver, whose memory then looks leaked by a nameless module. The
    # glad tests check the same round trip for leaks.
    set_tests_properties(platform.sdl.glx platform.sdl.egl platform.sdl.wayland
        PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
else()
    clgl_leave_out("the SDL2 and Wayland tests" "SDL2 (libsdl2-dev)")
endif()

find_program(CLGL_CXX NAMES c++ g++ clang++)
if(CLGL_CXX)
    enable_language(CXX)
    add_executable(platform_cxx consumer.cpp)
    clgl_strict(platform_cxx)
    set_target_properties(platform_cxx PROPERTIES CXX_STANDARD 11 CXX_EXTENSIONS OFF)
    target_link_libraries(platform_cxx PRIVATE clgl::clgl clgl_context)
    platform_test(cxx platform_cxx)
    find_path(CLGL_OPENCL_HPP CL/opencl.hpp HINTS "${OpenCL_INCLUDE_DIR}")
    if(CLGL_OPENCL_HPP)
        add_executable(platform_hpp test_hpp.cpp)
        clgl_strict(platform_hpp)
        set_target_properties(platform_hpp PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
        target_include_directories(platform_hpp SYSTEM PRIVATE "${CLGL_OPENCL_HPP}")
        target_link_libraries(platform_hpp PRIVATE clgl::clgl clgl_context PkgConfig::CMOCKA)
        platform_test(hpp platform_hpp)
        if(has_inline)
            platform_test(hpp.inline platform_hpp)
            set_tests_properties(platform.hpp.inline PROPERTIES ENVIRONMENT CLGL_DEVICE=inline)
        endif()
    else()
        clgl_leave_out("the test of clgl.hpp" "opencl.hpp (opencl-clhpp-headers)")
    endif()
    platform_test(headers HOST
        "${here}/headers.sh" "${CMAKE_C_COMPILER}" "${CMAKE_CXX_COMPILER}" "${OpenCL_INCLUDE_DIR}")
else()
    clgl_leave_out("the C++ and header tests" "a C++ compiler (g++)")
endif()

# The rest are about the library as it ships, and a sanitized one loads only into a sanitized program.
if(CLGL_SANITIZE)
    return()
endif()

platform_test(symbols HOST "${here}/symbols.sh" $<TARGET_FILE:clgl> $<TARGET_FILE:clgl_static>
    $<$<OR:$<BOOL:${CLGL_ASSERTS}>,$<CONFIG:Debug>>:asserts>)
platform_test(missing_packages HOST "${here}/missing_packages.sh")

find_program(CLGL_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED) # glad itself needs one
platform_test(ctypes HOST "${CLGL_SYSTEM_PYTHON}" "${here}/consumer.py" $<TARGET_FILE:clgl>)
if(CMAKE_SIZEOF_VOID_P EQUAL 8)
    platform_test(layout HOST
        "${CLGL_SYSTEM_PYTHON}" "${here}/layout.py" "${CMAKE_C_COMPILER}" "${OpenCL_INCLUDE_DIR}")
endif()

find_package(glfw3 QUIET)
if(NOT glfw3_FOUND)
    clgl_leave_out("the packaging tests" "GLFW (libglfw3-dev)")
elseif(CLGL_INSTALL AND PROJECT_IS_TOP_LEVEL)
    set(programs)
    foreach(program info bench run cc particles softbody dilate heightfield deferred)
        if(TARGET clgl-${program})
            list(APPEND programs clgl-${program})
        endif()
    endforeach()
    foreach(case find_package pkg_config cpack_tgz cpack_deb fetch_content standalone)
        platform_test(${case} HOST "${here}/packaging.sh"
            ${case} "${PROJECT_BINARY_DIR}" "${CMAKE_INSTALL_LIBDIR}" ${programs})
    endforeach()
endif()
