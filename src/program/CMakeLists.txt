clgl_room(program binary.c module.c)
