# The test driver stands in for GL, OpenCL and Vulkan inside the test programs: it defines the
# loaders' symbols, and takes over parts of the C library through GNU ld's --wrap.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
    return()
endif()

set(vulkan "${CMAKE_CURRENT_BINARY_DIR}/glad")
clgl_generate_glad("${vulkan}" vulkan "vulkan=1.1"
    "VK_KHR_external_memory_fd;VK_KHR_external_semaphore_fd")

add_library(clgl_test_driver OBJECT
    "${vulkan}/include/glad/vulkan.h"
    fake/cl_external.c
    fake/cl_memory.c
    fake/cl_platform.c
    fake/cl_program.c
    fake/cl_queue.c
    fake/cl_sharing.c
    fake/cl_transfer.c
    fake/gl_buffer.c
    fake/gl_context.c
    fake/gl_external.c
    fake/gl_host_copy.c
    fake/gl_image.c
    fake/gl_shader.c
    fake/gl_sync.c
    fake/gl_transfer.c
    fake/order.c
    fake/record.c
    fake/system.c
    fake/vulkan.c
    items.c
    machines.c
    rig.c)
clgl_strict(clgl_test_driver)
# The fault sweep replays its scenarios thousands of times, under the sanitizers too.
target_compile_options(clgl_test_driver PRIVATE -O2)
target_include_directories(clgl_test_driver SYSTEM PRIVATE "${vulkan}/include")
target_link_libraries(clgl_test_driver PUBLIC clgl::clgl_static clgl_glad PkgConfig::CMOCKA)
foreach(name malloc calloc realloc aligned_alloc free memcpy close dlopen dlsym dlclose)
    target_link_options(clgl_test_driver INTERFACE "LINKER:--wrap=${name}")
endforeach()

foreach(name strictness order handoff quirks nvidia resources faults)
    add_executable(test-driver-${name} test_${name}.c)
    clgl_strict(test-driver-${name})
    target_link_libraries(test-driver-${name} PRIVATE clgl_test_driver)
    # The library finds the window system with dlsym.
    set_target_properties(test-driver-${name} PROPERTIES ENABLE_EXPORTS ON)
    add_test(NAME driver.${name} COMMAND test-driver-${name})
    set_tests_properties(driver.${name} PROPERTIES LABELS host TIMEOUT 300)
endforeach()
