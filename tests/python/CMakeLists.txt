# For scripts/bench-python.
add_library(clgl_rounds MODULE rounds.c)
clgl_strict(clgl_rounds)
target_link_libraries(clgl_rounds PRIVATE clgl::clgl)

# A sanitized library loads only into a sanitized program.
if(CLGL_SANITIZE)
    return()
endif()

find_program(CLGL_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED) # glad itself needs one
set(CLGL_TEST_PYTHON "${CLGL_SYSTEM_PYTHON}" CACHE FILEPATH "The Python that tests the module")
execute_process(COMMAND "${CLGL_TEST_PYTHON}" -c "import moderngl, OpenGL, pyopencl"
    RESULT_VARIABLE missing OUTPUT_QUIET ERROR_QUIET)
if(missing)
    clgl_leave_out("the tests of the Python module"
        "PyOpenCL, moderngl and PyOpenGL (python3-pyopencl, python3-moderngl, python3-opengl)")
    return()
endif()

# python_test(<name> [ENV <variable=value>...] RUN <command>...)
function(python_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "ENV;RUN")
    add_test(NAME python.${name} COMMAND ${test_RUN} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(python.${name} PROPERTIES
        TIMEOUT 300 SKIP_RETURN_CODE 77 LABELS host ENVIRONMENT "${test_ENV}")
endfunction()

set(built "PYTHONPATH=${PROJECT_BINARY_DIR}/python")
python_test(egl ENV "${built}" RUN "${CLGL_TEST_PYTHON}" run.py)
if(has_inline)
    python_test(glx.inline ENV "${built}" CLGL_TEST_SYSTEM=glx CLGL_DEVICE=inline
        RUN "${CLGL_TEST_PYTHON}" run.py)
endif()
python_test(wheel RUN ./install.sh prebuilt "${CLGL_TEST_PYTHON}" "${PROJECT_BINARY_DIR}")
if(CLGL_INSTALL AND PROJECT_IS_TOP_LEVEL)
    python_test(cmake_install RUN ./install.sh cmake "${CLGL_TEST_PYTHON}" "${PROJECT_BINARY_DIR}")
endif()
