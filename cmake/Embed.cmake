# clgl_embed(<target> <file>...)
# Makes each file's text available to the target's sources. For kernels/wave.cl:
#     #include "wave.cl.h"    // static const char wave_cl[]
# This file is also the script that writes such a header.
if(CMAKE_SCRIPT_MODE_FILE)
    file(READ "${INPUT}" hex HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
    file(WRITE "${OUTPUT}" "static const char ${SYMBOL}[] = {${bytes}0};\n")
    return()
endif()

function(clgl_embed target)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/embedded/${target}")
    foreach(file IN LISTS ARGN)
        get_filename_component(input "${file}" ABSOLUTE)
        get_filename_component(name "${file}" NAME)
        string(MAKE_C_IDENTIFIER "${name}" symbol)
        add_custom_command(
            OUTPUT "${folder}/${name}.h"
            COMMAND "${CMAKE_COMMAND}" "-DINPUT=${input}" "-DOUTPUT=${folder}/${name}.h"
                    "-DSYMBOL=${symbol}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
            DEPENDS "${input}" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
            COMMENT "Embedding ${name}"
            VERBATIM)
        target_sources(${target} PRIVATE "${folder}/${name}.h")
    endforeach()
    target_include_directories(${target} SYSTEM PRIVATE "${folder}")
endfunction()
