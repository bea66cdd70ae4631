clgl_room(program binary.c module.c printed.c shader.c uniforms.c)
