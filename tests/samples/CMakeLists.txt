if(NOT TARGET clgl_harness)
    return()
endif()

set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(folder "${PROJECT_SOURCE_DIR}/samples")
set(small --size 256x144 --frames 6 --verify)

# sample_test(<name> [HOST] [ENV <variable=value>...] RUN <command>...)
function(sample_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test HOST "" "ENV;RUN")
    set(scratch "${CMAKE_CURRENT_BINARY_DIR}/scratch/${name}")
    file(MAKE_DIRECTORY "${scratch}")
    add_test(NAME samples.${name} COMMAND ${test_RUN} WORKING_DIRECTORY "${scratch}")
    set_tests_properties(samples.${name} PROPERTIES
        TIMEOUT 300 SKIP_RETURN_CODE 77 ENVIRONMENT "${test_ENV}"
        ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:$<TARGET_FILE_DIR:clgl-particles>")
    if(test_HOST)
        set_tests_properties(samples.${name} PROPERTIES LABELS host)
    endif()
endfunction()

foreach(sample minimal particles softbody dilate heightfield deferred)
    if(CLGL_SANITIZE AND TARGET clgl-${sample})
        target_sources(clgl-${sample} PRIVATE "${here}/keep_loaded.c")
    endif()
endforeach()

set(verifies sh "${here}/expect.sh" 0 "^verify: ok")
set(differs sh "${here}/expect.sh" 1 "^verify: FAILED")

sample_test(minimal ENV NEEDS_DISPLAY=1 RUN sh "${here}/expect.sh" 0 "256 of 256" clgl-minimal)
if(has_inline)
    sample_test(minimal.inline ENV NEEDS_DISPLAY=1 CLGL_DEVICE=inline CLGL_ONE_THREAD=1
        RUN sh "${here}/expect.sh" 0 "256 of 256" clgl-minimal)
endif()
sample_test(window ENV NEEDS_DISPLAY=1 RUN ${verifies} clgl-particles ${small})
sample_test(glx ENV NEEDS_DISPLAY=1 RUN ${verifies} clgl-dilate ${small} --headless --context glx)
sample_test(interaction HOST RUN sh "${here}/window.sh" "${here}/files/rgb.png")

add_library(clgl_sample_faults OBJECT faults.c)
target_link_libraries(clgl_sample_faults PUBLIC clgl_harness)
target_link_options(clgl_sample_faults INTERFACE "LINKER:--wrap=launch,--wrap=dispatch"
    "LINKER:--wrap=clgl_acquire,--wrap=clgl_release,--wrap=clgl_ring_begin_draw")
clgl_strict(clgl_sample_faults)

# Far enough for the body to land, and for the ring to go round many times.
set(frames_particles 12)
set(frames_softbody 36)
set(frames_dilate 4)
set(frames_heightfield 24)
set(frames_deferred 4)

foreach(sample particles softbody dilate heightfield deferred)
    if(NOT TARGET clgl-${sample})
        continue()
    endif()
    foreach(backend cl gl)
        sample_test(${sample}.${backend} RUN ${verifies} clgl-${sample} --headless --verify
            --backend ${backend} --frames ${frames_${sample}} --size 256x144 --screenshot last.png)
    endforeach()

    if(has_inline)
        sample_test(${sample}.inline ENV CLGL_DEVICE=inline
            RUN ${verifies} clgl-${sample} --headless ${small})
    endif()

    # Mesa reports GL 3.3 and refuses newer shaders; the copy route is all that 3.3 promises.
    set(on_gl33 ${verifies})
    if(sample STREQUAL deferred)
        set(on_gl33 sh "${here}/expect.sh" 2 "needs OpenGL 4.3, and this is 3.3")
    endif()
    sample_test(${sample}.gl33 HOST
        ENV MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330 CLGL_ROUTE=copy
        RUN ${on_gl33} clgl-${sample} --headless ${small} --frames 3)

    add_executable(faulty-${sample})
    target_link_libraries(faulty-${sample} PRIVATE clgl_${sample} clgl_sample_faults)
    set_target_properties(faulty-${sample} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    set(faulty $<TARGET_FILE:faulty-${sample}> --headless --no-raster ${small})
    sample_test(${sample}.missed-kernel HOST ENV FAULT=step RUN ${differs} ${faulty})
    sample_test(${sample}.missed-dispatch HOST ENV FAULT=step RUN ${differs} ${faulty} --backend gl)
    sample_test(${sample}.missed-sync HOST ENV FAULT=sync CLGL_ROUTE=copy RUN ${differs} ${faulty})
endforeach()

foreach(backend cl gl)
    # The pyramid gains a level, and has odd sizes.
    sample_test(deferred.resize.${backend} ENV FAULT=resize
        RUN ${verifies} $<TARGET_FILE:faulty-deferred> --headless ${small} --backend ${backend})
    sample_test(reload.${backend}
        RUN sh "${here}/reload.sh" "${folder}" "${here}/files/rgb.png" ${backend})
endforeach()

sample_test(deferred.culling RUN sh "${here}/culling.sh")

function(sample_suite name)
    add_executable(test_sample_${name} test_${name}.c ${ARGN})
    target_compile_definitions(test_sample_${name} PRIVATE
        "FILES=\"${here}/files\"" "LONE_LIBRARY=\"${lone_library}\"")
    target_link_libraries(test_sample_${name} PRIVATE clgl_harness clgl_commands)
    set_target_properties(test_sample_${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    clgl_strict(test_sample_${name})
endfunction()

sample_suite(images)
sample_test(images HOST RUN test_sample_images)
sample_suite(harness)
sample_test(harness RUN test_sample_harness)

if(TARGET clgl-softbody)
    set(physics import.c lattice.c mesh.c reference.c)
    list(TRANSFORM physics PREPEND "${folder}/softbody/")
    sample_suite(meshes ${physics})
    target_include_directories(test_sample_meshes PRIVATE "${folder}/softbody")
    target_link_libraries(test_sample_meshes PRIVATE PkgConfig::ASSIMP)
    sample_test(meshes HOST RUN test_sample_meshes)
    sample_test(softbody.tune RUN sh "${here}/expect.sh" 0 "^fastest work-group size: [0-9]"
        clgl-softbody --headless --no-raster --tune ${small} --mesh "${here}/files/wedge.obj")
endif()
