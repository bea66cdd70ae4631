clgl_room(program binary.c module.c shader.c uniforms.c)
