clgl_room(icd gl_thread.c properties.c)
