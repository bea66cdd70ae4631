# clgl-cc's command line, and the device's builds, cache, binaries, links and printf.
if(NOT has_inline)
    return()
endif()

foreach(name command build binary link printf)
    set(test test_program_${name})
    set(scratch "${CMAKE_CURRENT_BINARY_DIR}/${name}")
    add_executable(${test} test_${name}.c device.c)
    clgl_strict(${test})
    target_link_libraries(${test} PRIVATE clgl_checks clgl_commands OpenCL::OpenCL)
    target_compile_definitions(${test} PRIVATE "VERSION=\"${PROJECT_VERSION}\""
        "COMPILER=\"$<TARGET_FILE:clgl-cc>\"" "DEVICE=\"$<TARGET_FILE:clgl_inline>\""
        "FILES=\"${CMAKE_CURRENT_SOURCE_DIR}\"" "SCRATCH=\"${scratch}\"")
    set_target_properties(${test} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    add_dependencies(${test} clgl-cc clgl_inline)
    file(MAKE_DIRECTORY "${scratch}")
    add_test(NAME program.${name} COMMAND ${test})
    set_tests_properties(program.${name} PROPERTIES TIMEOUT 300)
endforeach()
