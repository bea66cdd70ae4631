# clgl_strict(<target>): C11 with the project's warnings, which CLGL_WERROR makes errors.
function(clgl_strict target)
    set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
    target_compile_definitions(${target} PRIVATE
        _GNU_SOURCE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS)
    if(MSVC)
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
        target_compile_options(${target} PRIVATE /W3 $<$<BOOL:${CLGL_WERROR}>:/WX>
            $<$<C_COMPILER_ID:MSVC>:/experimental:c11atomics>)
    elseif(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wvla -Wformat=2 -Wno-overlength-strings
            "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
            $<$<BOOL:${CLGL_WERROR}>:-Werror>)
    endif()
endfunction()
