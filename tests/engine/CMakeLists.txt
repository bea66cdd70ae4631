target_sources(clgl-suite PRIVATE choice.c handoff.c inline.c orders.c pingpong.c)
clgl_add_driver_test(device_names faults handoff order)
