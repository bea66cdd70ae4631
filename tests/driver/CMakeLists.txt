target_sources(clgl-suite PRIVATE formats.c state.c)
clgl_add_driver_test(nvidia quirk_table quirks)
