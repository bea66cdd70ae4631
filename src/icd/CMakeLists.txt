clgl_room(icd fence.c gl_thread.c properties.c)
