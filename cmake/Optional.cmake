# clgl_leave_out(<part> <what it needs>)
# Reports that a part is not built for want of a package; CLGL_REQUIRE_ALL makes that an error.
function(clgl_leave_out part need)
    if(CLGL_REQUIRE_ALL)
        message(SEND_ERROR "Cannot build ${part} without ${need}")
    else()
        message(NOTICE "clgl: leaving out ${part}; install ${need}")
    endif()
endfunction()
