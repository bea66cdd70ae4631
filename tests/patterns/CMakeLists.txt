target_sources(clgl-suite PRIVATE image_patterns.c readback.c reduce.c rings.c)
