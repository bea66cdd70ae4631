# CLGL_SANITIZE instruments every target, and gives ctest the options and suppressions to match.
if(NOT CLGL_SANITIZE)
    return()
endif()

add_compile_options(-fsanitize=${CLGL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
add_link_options(-fsanitize=${CLGL_SANITIZE})
set_property(DIRECTORY APPEND PROPERTY
    TEST_INCLUDE_FILES "${CMAKE_CURRENT_LIST_DIR}/sanitizers/environment.cmake")
