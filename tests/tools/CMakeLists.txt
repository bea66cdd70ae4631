if(NOT TARGET clgl-bench)
    return()
endif()

clgl_add_shim(lossy_layer lossy_layer.c)

add_library(tools_harness STATIC tool.c)
target_link_libraries(tools_harness PUBLIC clgl_commands PkgConfig::CJSON)
target_compile_definitions(tools_harness PUBLIC
    "INFO_PROGRAM=\"$<TARGET_FILE:clgl-info>\""
    "BENCH_PROGRAM=\"$<TARGET_FILE:clgl-bench>\""
    "LOSSY_LAYER=\"$<TARGET_FILE:lossy_layer>\""
    "FORMAT_1_FILE=\"${CMAKE_CURRENT_SOURCE_DIR}/format-1.json\""
    "RUN_OF_1_1_FILE=\"${CMAKE_CURRENT_SOURCE_DIR}/format-1-of-1.1.0.json\""
    "VERSION=\"${PROJECT_VERSION}\""
    "LONE_LIBRARY=\"${lone_library}\""
    HAVE_INLINE=$<BOOL:${has_inline}>
    HAVE_LAYER=$<TARGET_EXISTS:clgl_layer>)
clgl_strict(tools_harness)

foreach(name info bench report)
    add_executable(test_tools_${name} test_${name}.c)
    target_link_libraries(test_tools_${name} PRIVATE tools_harness)
    add_dependencies(test_tools_${name} clgl-info clgl-bench lossy_layer)
    set_target_properties(test_tools_${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    clgl_strict(test_tools_${name})
    add_test(NAME tools.${name} COMMAND test_tools_${name})
    set_tests_properties(tools.${name} PROPERTIES TIMEOUT 600)
endforeach()
# On a GPU, the benchmark's own run is the better test of it.
set_tests_properties(tools.bench tools.report PROPERTIES LABELS host)
