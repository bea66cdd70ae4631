if(WIN32)
    return()
endif()

find_program(CLGL_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED) # glad itself needs one
set(script "${CMAKE_CURRENT_SOURCE_DIR}/pages.py")
set(out "${CMAKE_CURRENT_BINARY_DIR}")

set(pages "${PROJECT_SOURCE_DIR}/docs/guide.md" "${PROJECT_SOURCE_DIR}/docs/porting.md")
add_custom_command(
    OUTPUT "${out}/guide.h" "${out}/guide.cl" "${out}/porting.h" "${out}/porting.cl"
    COMMAND "${CLGL_SYSTEM_PYTHON}" "${script}" extract "${out}" ${pages}
    DEPENDS "${script}" ${pages}
    COMMENT "Extracting the examples from the docs"
    VERBATIM)

add_executable(test-docs test_examples.c "${out}/guide.h" "${out}/porting.h")
clgl_strict(test-docs)
clgl_embed(test-docs "${out}/guide.cl")
target_include_directories(test-docs PRIVATE "${out}")
target_link_libraries(test-docs PRIVATE clgl::clgl clgl_context PkgConfig::CMOCKA)

add_executable(test-docs-kernels build_kernels.c)
clgl_strict(test-docs-kernels)
target_link_libraries(test-docs-kernels PRIVATE clgl::clgl clgl_context)

# The project's own flags, but for -Wshadow: a block of statements may declare its own bridge.
set(flags -std=c11 "$<TARGET_PROPERTY:test-docs,COMPILE_OPTIONS>" -Wno-shadow
    "-D$<JOIN:$<TARGET_PROPERTY:test-docs,COMPILE_DEFINITIONS>,$<SEMICOLON>-D>"
    "-I$<JOIN:$<TARGET_PROPERTY:test-docs,INCLUDE_DIRECTORIES>,$<SEMICOLON>-I>"
    -Wstrict-prototypes)

add_test(NAME docs.run COMMAND test-docs)
add_test(NAME docs.compile COMMAND_EXPAND_LISTS
    COMMAND "${CLGL_SYSTEM_PYTHON}" "${script}" compile $<TARGET_FILE:test-docs-kernels>
            "${CMAKE_C_COMPILER}" "${flags}")
set_tests_properties(docs.compile PROPERTIES LABELS host)
set_tests_properties(docs.run docs.compile PROPERTIES TIMEOUT 300)

# docs_test(<name> <script> <argument>...)
function(docs_test name script)
    add_test(NAME docs.${name}
        COMMAND "${CLGL_SYSTEM_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
    set_tests_properties(docs.${name} PROPERTIES LABELS host TIMEOUT 300)
endfunction()

foreach(check links statuses names)
    docs_test(${check} pages.py ${check})
endforeach()
docs_test(chart chart.py)

# The other folders say so when a package for C++ or Python is missing.
if(TARGET platform_hpp)
    get_directory_property(cxx DIRECTORY ../platform DEFINITION CMAKE_CXX_COMPILER)
    docs_test(cpp pages.py cpp "${cxx}" "-I${PROJECT_SOURCE_DIR}/include" -idirafter "${CLGL_OPENCL_HPP}")
endif()
execute_process(COMMAND "${CLGL_SYSTEM_PYTHON}" -c "import moderngl, pyopencl"
    RESULT_VARIABLE missing OUTPUT_QUIET ERROR_QUIET)
if(TARGET clgl_python AND NOT missing AND NOT CLGL_SANITIZE)
    docs_test(python pages.py python)
    set_tests_properties(docs.python PROPERTIES ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endif()

# The commands use every part, as it is installed.
if(CLGL_INSTALL AND PROJECT_IS_TOP_LEVEL AND NOT CLGL_SANITIZE AND has_inline AND CLGL_BUILD_TOOLS
   AND CLGL_BUILD_SAMPLES AND TARGET clgl_layer)
    docs_test(commands commands.py "${PROJECT_BINARY_DIR}")
endif()
