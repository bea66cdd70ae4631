# Installs the library, its headers, and the files for find_package and pkg-config. None of them
# holds the prefix, so an installed tree can be moved.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/clgl")

install(TARGETS clgl clgl_static EXPORT clgl-targets)
install(DIRECTORY include/clgl TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC OPTIONAL)

install(EXPORT clgl-targets NAMESPACE clgl:: DESTINATION "${package_dir}")
write_basic_package_version_file(clgl-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/clgl-config.cmake "${PROJECT_BINARY_DIR}/clgl-config-version.cmake"
    DESTINATION "${package_dir}")

file(RELATIVE_PATH pc_includedir
    "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
if(WIN32)
    set(pc_private "-lopengl32")
else()
    set(pc_private "-pthread -ldl -lm")
endif()
configure_file(cmake/clgl.pc.in clgl.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/clgl.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
