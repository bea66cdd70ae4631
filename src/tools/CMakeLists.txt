find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(CJSON QUIET IMPORTED_TARGET GLOBAL libcjson)
endif()
if(NOT CJSON_FOUND)
    clgl_leave_out("clgl-info and clgl-bench" "cJSON (libcjson-dev)")
    return()
endif()

add_library(clgl_tools STATIC cli.c describe.c)
target_include_directories(clgl_tools PUBLIC .)
target_link_libraries(clgl_tools PUBLIC clgl::clgl clgl_context PkgConfig::CJSON)
clgl_strict(clgl_tools)

add_executable(clgl-info formats.c info.c)
target_link_libraries(clgl-info PRIVATE clgl_tools)
clgl_strict(clgl-info)

add_executable(clgl-bench
    bench/cases.c bench/chain.c bench/config.c bench/formats.c bench/frame.c bench/main.c
    bench/measure.c bench/options.c bench/pattern.c bench/picture.c bench/plan.c bench/run.c
    bench/host.c bench/room.c bench/session.c bench/shaders.c bench/worker.c
    bench/kernels/devices.c bench/kernels/job.c bench/kernels/kinds.c bench/report/kernel_targets.c
    bench/methods/bandwidth.c bench/methods/cuda.c bench/methods/cuda_driver.c
    bench/methods/library.c bench/methods/methods.c bench/methods/naive_copy.c
    bench/methods/no_switch.c bench/methods/ring.c bench/methods/sharing.c
    bench/report/chart.c bench/report/format_targets.c bench/report/json.c bench/report/page.c
    bench/report/report.c bench/report/summary.c bench/report/targets.c bench/report/verdict.c)
clgl_embed(clgl-bench bench/programs/bench.cl bench/programs/bench.ptx bench/programs/draw.glsl
    bench/programs/step.glsl bench/report/page.css)
foreach(kind blend build bytes fractal histogram launches matrix median nbody options random rays
        scan sort sparse stencil stream sum transpose waves)
    clgl_embed(clgl-bench bench/programs/kinds/${kind}.cl)
endforeach()
foreach(sample deferred/pyramid dilate/grow heightfield/wave particles/stir softbody/springs)
    clgl_embed(clgl-bench "${PROJECT_SOURCE_DIR}/samples/${sample}.cl")
endforeach()
file(RELATIVE_PATH library_folder "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
target_compile_definitions(clgl-bench PRIVATE "LIBRARY_FROM_PROGRAMS=\"${library_folder}\"")
target_include_directories(clgl-bench PRIVATE bench)
target_link_libraries(clgl-bench PRIVATE clgl_tools m ${CMAKE_DL_LIBS})
clgl_strict(clgl-bench)

install(TARGETS clgl-info clgl-bench)
