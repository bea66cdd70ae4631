find_package(glfw3 3.3 QUIET)
find_package(OpenGL QUIET)
find_path(CLGL_STB_FOLDER stb_image.h PATH_SUFFIXES stb DOC "Where the stb headers are")
if(WIN32 OR NOT glfw3_FOUND OR NOT OPENGL_FOUND OR NOT CLGL_STB_FOLDER)
    clgl_leave_out("the samples"
        "a POSIX system, GLFW 3.3, OpenGL and stb (libglfw3-dev, libgl-dev, libstb-dev)")
    return()
endif()
find_package(Threads REQUIRED)

add_executable(clgl-minimal minimal.c)
target_link_libraries(clgl-minimal PRIVATE clgl::clgl glfw OpenGL::GL)
clgl_strict(clgl-minimal)
add_subdirectory(standalone)

add_library(clgl_stb STATIC harness/stb.c)
target_include_directories(clgl_stb SYSTEM PUBLIC "${CLGL_STB_FOLDER}")
target_link_libraries(clgl_stb PUBLIC m)

add_library(clgl_harness STATIC
    harness/bridge.c harness/buffer.c harness/camera.c harness/canvas.c harness/image.c
    harness/options.c harness/program.c harness/run.c harness/source.c
    harness/util.c harness/verify.c harness/window.c)
target_include_directories(clgl_harness PUBLIC harness)
target_compile_definitions(clgl_harness PRIVATE "SAMPLES_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
target_link_libraries(clgl_harness PUBLIC clgl::clgl clgl_context clgl_stb glfw Threads::Threads)
# Lets the compiler vectorise the CPU references. It changes no result.
target_compile_options(clgl_harness INTERFACE -fno-trapping-math -fno-math-errno)
clgl_embed(clgl_harness harness/backdrop.glsl harness/common.glsl)
clgl_strict(clgl_harness)

# clgl_sample(<name> <file>...): the program clgl-<name>, from the files in the folder <name>.
# Its objects are a target of their own, clgl_<name>, which the tests link again with faults.
function(clgl_sample name)
    list(TRANSFORM ARGN PREPEND "${name}/" OUTPUT_VARIABLE sources)
    set(programs ${sources})
    list(FILTER sources INCLUDE REGEX "\\.c$")
    list(FILTER programs EXCLUDE REGEX "\\.c$")
    add_library(clgl_${name} OBJECT ${sources})
    target_link_libraries(clgl_${name} PUBLIC clgl_harness)
    clgl_embed(clgl_${name} ${programs})
    clgl_strict(clgl_${name})
    add_executable(clgl-${name})
    target_link_libraries(clgl-${name} PRIVATE clgl_${name})
    clgl_strict(clgl-${name})
    install(TARGETS clgl-${name})
endfunction()

clgl_sample(particles particles.c reference.c sunset.c stir.cl stir.comp splat.glsl develop.glsl)
clgl_sample(dilate dilate.c reference.c seeds.c grow.cl grow.comp relief.glsl)
clgl_sample(heightfield heightfield.c reference.c weather.c wave.cl wave.comp water.glsl)
clgl_sample(deferred deferred.c city.c reference.c render.c cull.cl cull.comp meter.cl meter.comp
    pyramid.cl pyramid.comp develop.glsl light.glsl streets.glsl towers.glsl)

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(ASSIMP QUIET IMPORTED_TARGET GLOBAL assimp)
endif()
if(ASSIMP_FOUND)
    clgl_sample(softbody softbody.c hand.c import.c knot.c lattice.c mesh.c reference.c scene.c
        tune.c springs.cl springs.comp scene.glsl)
    target_link_libraries(clgl_softbody PUBLIC PkgConfig::ASSIMP)
else()
    clgl_leave_out("clgl-softbody" "assimp (libassimp-dev)")
endif()
