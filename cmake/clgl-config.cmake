# Defines clgl::clgl (shared) and clgl::clgl_static. Both bring OpenCL with them.
include(CMakeFindDependencyMacro)
find_dependency(OpenCL)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/clgl-targets.cmake")
