# Someone else's project. packaging.sh copies it out of the checkout, with samples/minimal.c.
cmake_minimum_required(VERSION 3.21)
project(renderer C)

if(REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(clgl GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main)
    FetchContent_MakeAvailable(clgl)

    get_cmake_property(sought CACHE_VARIABLES)
    string(TOLOWER "${sought}" sought)
    if(sought MATCHES "glfw|cmocka|assimp|cjson" OR TARGET clgl_context OR CMAKE_BUILD_TYPE)
        message(FATAL_ERROR "As a subproject, clgl must add the library and change nothing else")
    endif()
else()
    find_package(clgl 1.0 REQUIRED)
endif()

find_package(glfw3 REQUIRED)
find_package(OpenGL REQUIRED)
foreach(library clgl clgl_static)
    add_executable(with_${library} minimal.c)
    target_link_libraries(with_${library} PRIVATE clgl::${library} glfw OpenGL::GL)
endforeach()
