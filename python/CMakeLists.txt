# The module is plain Python on ctypes. The build copies it, with the path of the library, so that
# PYTHONPATH=build/python runs it.
set(folder "${PROJECT_BINARY_DIR}/python/clgl")
file(GLOB sources CONFIGURE_DEPENDS clgl/*.py clgl/py.typed)
list(FILTER sources EXCLUDE REGEX "/_location\\.py$")

add_custom_command(OUTPUT "${folder}/__init__.py"
    COMMAND "${CMAKE_COMMAND}" -E copy ${sources} "${folder}"
    DEPENDS ${sources}
    COMMENT "Copying the Python module"
    VERBATIM)
add_custom_target(clgl_python ALL DEPENDS "${folder}/__init__.py")
add_dependencies(clgl_python clgl)
file(GENERATE OUTPUT "${folder}/_location.py"
    CONTENT "LIBRARY = \"../../lib/$<TARGET_SONAME_FILE_NAME:clgl>\"\n")

if(CLGL_INSTALL)
    set(CLGL_INSTALL_PYTHONDIR "" CACHE STRING
        "Where the Python module goes under the prefix; empty for where Python looks")
    install(CODE "
        set(sources [[${sources}]])
        set(python_dir [[${CLGL_INSTALL_PYTHONDIR}]])
        set(library [[${CMAKE_INSTALL_LIBDIR}/$<TARGET_SONAME_FILE_NAME:clgl>]])")
    install(SCRIPT install.cmake)
endif()
