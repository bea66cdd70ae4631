# Each program here is one file, to copy and change. This folder builds against an installed clgl:
#     cmake -S samples/standalone -B out && cmake --build out
cmake_minimum_required(VERSION 3.21)
project(clgl_standalone C)

if(PROJECT_IS_TOP_LEVEL)
    find_package(clgl 1.2 REQUIRED)
endif()
find_package(glfw3 REQUIRED)
find_package(OpenGL REQUIRED)

function(add_program name source)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE clgl::clgl glfw OpenGL::GL m)
    if(NOT PROJECT_IS_TOP_LEVEL)
        clgl_strict(${name}) # clgl's own warnings
    endif()
endfunction()

add_program(clgl-filter filter.c)
add_program(clgl-ring ring.c)

include(CheckLanguage)
check_language(CXX)
find_path(CLGL_OPENCL_HPP CL/opencl.hpp HINTS "${OpenCL_INCLUDE_DIR}")
if(CMAKE_CXX_COMPILER AND CLGL_OPENCL_HPP)
    enable_language(CXX)
    add_program(clgl-orbits orbits.cpp)
    set_target_properties(clgl-orbits PROPERTIES CXX_STANDARD 17)
    target_include_directories(clgl-orbits SYSTEM PRIVATE "${CLGL_OPENCL_HPP}")
else()
    message(NOTICE "clgl: leaving out clgl-orbits; install g++ and opencl-clhpp-headers")
endif()
