target_sources(clgl-suite PRIVATE commands.c many_buffers.c large.c soak.c)
clgl_add_driver_test(leak new_storage resources timer)
