// The skin: triangles, centred on the origin and scaled so that the longest side is 1.
#ifndef SAMPLES_MESH_H
#define SAMPLES_MESH_H

#include "vec3.h"

#include <stddef.h>
#include <stdint.h>

#define MESH_HELP "anything assimp reads, of up to 256 MiB and 4 million triangles"

struct vertex {
    vec3 position, normal; // the normal may be zero
};

struct mesh {
    struct vertex *vertices;
    uint32_t (*triangles)[3];
    size_t vertex_count, vertex_room, triangle_count, triangle_room;
};

// Dies with the cause if the file has no usable triangles.
struct mesh load_mesh(const char *path);

// The body for a run without a file.
struct mesh tie_knot(void);

uint32_t add_vertex(struct mesh *mesh, struct vertex vertex);
void add_triangle(struct mesh *mesh, uint32_t a, uint32_t b, uint32_t c);

// The length of the edge from a triangle's `corner` to the next, and the corner with the longest.
float edge_length(const struct mesh *mesh, size_t triangle, int corner);
int longest_edge(const struct mesh *mesh, size_t triangle);

// Splits edges longer than `limit`, so that large triangles can bend.
void refine_mesh(struct mesh *mesh, float limit);

void free_mesh(struct mesh *mesh);

#endif
