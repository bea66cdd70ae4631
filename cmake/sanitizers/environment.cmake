# ctest reads this before it starts the tests, which inherit what it sets. The caller's own options
# come last, and so win.
set(here "${CMAKE_CURRENT_LIST_DIR}")

# The tests ask for impossible sizes on purpose, and NVIDIA's driver maps memory in the gap.
set(ENV{ASAN_OPTIONS} "allocator_may_return_null=1:protect_shadow_gap=0:$ENV{ASAN_OPTIONS}")
# The interceptor guesses the bounds of a loaded library's thread-local block from its address, at
# times wrongly, and the leak check then crashes in them. The blocks are still scanned without it.
set(ENV{ASAN_OPTIONS} "intercept_tls_get_addr=0:$ENV{ASAN_OPTIONS}")
# llvmpipe takes a small, page-aligned block for each work-group. The quarantine counts only their
# sizes, so at its usual 256 MB a test of the inline device holds many gigabytes.
set(ENV{ASAN_OPTIONS} "quarantine_size_mb=16:$ENV{ASAN_OPTIONS}")
set(ENV{LSAN_OPTIONS} "suppressions='${here}/leaks.supp':print_suppressions=0:$ENV{LSAN_OPTIONS}")
set(ENV{TSAN_OPTIONS} "suppressions='${here}/races.supp':$ENV{TSAN_OPTIONS}")
set(ENV{UBSAN_OPTIONS} "print_stacktrace=1:$ENV{UBSAN_OPTIONS}")

# ASan aborts while Mesa's Clover loads.
if(NOT DEFINED ENV{OCL_ICD_VENDORS})
    set(ENV{OCL_ICD_VENDORS} pocl.icd)
endif()
