target_sources(clgl-suite PRIVATE readback.c reduce.c rings.c)
