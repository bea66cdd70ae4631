# For scripts/test-programs, which installs Boost and builds this.
if(CLGL_CXX)
    enable_language(CXX)
    add_executable(boost_compute EXCLUDE_FROM_ALL boost_compute.cpp)
    clgl_strict(boost_compute)
    # Boost's templates take several times as long to optimise as the sorts take to run.
    target_compile_options(boost_compute PRIVATE -O0)
    target_link_libraries(boost_compute PRIVATE OpenCL::OpenCL)
endif()
