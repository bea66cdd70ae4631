target_sources(clgl-suite PRIVATE conditional.c conversion.c display_lists.c formats.c state.c)
clgl_add_driver_test(nvidia other_vendors quirk_table quirks)
