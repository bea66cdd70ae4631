# These read the sources, so a sanitized or a cross build has nothing to add.
if(CLGL_SANITIZE OR CMAKE_CROSSCOMPILING OR NOT CMAKE_EXPORT_COMPILE_COMMANDS)
    return()
endif()

find_program(CLGL_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED) # glad itself needs one
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
add_test(NAME rooms.includes
    COMMAND "${CLGL_SYSTEM_PYTHON}" "${PROJECT_SOURCE_DIR}/scripts/check-rooms")
add_test(NAME rooms.script COMMAND "${CLGL_SYSTEM_PYTHON}" "${here}/test_check_rooms.py")
add_test(NAME rooms.headers COMMAND "${CLGL_SYSTEM_PYTHON}" "${here}/headers.py"
    "${PROJECT_SOURCE_DIR}/src" "${CMAKE_BINARY_DIR}/compile_commands.json")
set_tests_properties(rooms.includes rooms.script rooms.headers PROPERTIES
    LABELS host SKIP_RETURN_CODE 77 TIMEOUT 300)
