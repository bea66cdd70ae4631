add_executable(clgl-compiler-test
    main.c rows.c runner.c types.c
    arguments.c atomics.c calls.c conversions.c expression.c generate.c image_model.c images.c
    language.c maths.c options.c overloads.c random.c refusals.c version_3.c)
clgl_strict(clgl-compiler-test)
set(kernels arguments floats flow groups images integers memory overloads prelude version_3)
list(TRANSFORM kernels REPLACE ".+" "kernels/\\0.cl")
clgl_embed(clgl-compiler-test ${kernels})
target_compile_definitions(clgl-compiler-test PRIVATE INLINE_LIBRARY="$<TARGET_FILE:clgl_inline>")
target_link_libraries(clgl-compiler-test PRIVATE clgl_checks OpenCL::OpenCL ${CMAKE_DL_LIBS} m)
add_dependencies(clgl-compiler-test clgl_inline clgl-cc)

foreach(topic arguments conversions images language maths options overloads random refusals
        atomics version-3)
    add_test(NAME compiler.${topic} COMMAND clgl-compiler-test ${topic})
    set_tests_properties(compiler.${topic} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endforeach()

# llvmpipe 22.3 runs a barrier that was copied into two branches as if it were one.
add_test(NAME compiler.one-barrier
    COMMAND clgl-cc "${CMAKE_CURRENT_SOURCE_DIR}/kernels/one_barrier.cl" --glsl)
set_tests_properties(compiler.one-barrier PROPERTIES
    PASS_REGULAR_EXPRESSION "barrier\\(\\)" FAIL_REGULAR_EXPRESSION "barrier\\(\\).*barrier\\(\\)")

# llvmpipe rounds a decimal to the nearest double, and NVIDIA towards zero.
add_test(NAME compiler.long-decimals
    COMMAND clgl-cc "${CMAKE_CURRENT_SOURCE_DIR}/kernels/long_decimals.cl" --glsl)
set_tests_properties(compiler.long-decimals PROPERTIES
    PASS_REGULAR_EXPRESSION "0\\.375lf" FAIL_REGULAR_EXPRESSION "(e[-+][0-9]+|[1-46-9])lf")
