# Defines OpenCL::OpenCL.

# Distributions package neither OpenCL's headers nor its import library for Windows. The host's
# headers are portable, and dlltool makes the library from the names that they declare.
function(clgl_make_mingw_opencl folder)
    find_path(CLGL_HOST_OPENCL_HEADERS CL/cl.h PATHS /usr/include /usr/local/include
        NO_CMAKE_FIND_ROOT_PATH REQUIRED)
    # Copied, as the host's C library sits beside them.
    file(COPY "${CLGL_HOST_OPENCL_HEADERS}/CL" DESTINATION "${folder}/include")

    file(STRINGS "${folder}/include/CL/cl.h" names REGEX "^cl[A-Z][A-Za-z0-9]* *\\(")
    file(STRINGS "${folder}/include/CL/cl_gl.h" sharing REGEX "^cl[A-Z][A-Za-z0-9]* *\\(")
    set(definitions "LIBRARY OpenCL.dll\nEXPORTS\n")
    foreach(line IN LISTS names sharing)
        string(REGEX MATCH "^[A-Za-z0-9]+" name "${line}")
        # The Windows loader exports no extension function. Better to fail at link than at start.
        if(NOT name MATCHES "(KHR|INTEL)$")
            string(APPEND definitions "${name}\n")
        endif()
    endforeach()
    file(WRITE "${folder}/OpenCL.def" "${definitions}")
    execute_process(COMMAND "${CMAKE_DLLTOOL}" -d OpenCL.def -l libOpenCL.dll.a
        WORKING_DIRECTORY "${folder}" COMMAND_ERROR_IS_FATAL ANY)

    set(OpenCL_INCLUDE_DIR "${folder}/include" CACHE PATH "The OpenCL headers" FORCE)
    set(OpenCL_LIBRARY "${folder}/libOpenCL.dll.a" CACHE FILEPATH "The OpenCL loader" FORCE)
endfunction()

if(WIN32 AND CMAKE_HOST_UNIX AND NOT OpenCL_LIBRARY)
    clgl_make_mingw_opencl("${PROJECT_BINARY_DIR}/opencl")
endif()

find_package(OpenCL)
if(NOT OpenCL_FOUND)
    message(FATAL_ERROR "clgl needs the OpenCL headers and loader: install ocl-icd-opencl-dev")
endif()
