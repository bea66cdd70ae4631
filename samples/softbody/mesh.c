#include "mesh.h"

#include "util.h"

#include <stdlib.h>

uint32_t add_vertex(struct mesh *mesh, struct vertex vertex)
{
    mesh->vertices =
        make_room(mesh->vertices, &mesh->vertex_room, mesh->vertex_count, sizeof vertex);
    mesh->vertices[mesh->vertex_count] = vertex;
    return (uint32_t)mesh->vertex_count++;
}

void add_triangle(struct mesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    mesh->triangles = make_room(mesh->triangles, &mesh->triangle_room, mesh->triangle_count,
                                sizeof *mesh->triangles);
    uint32_t *corners = mesh->triangles[mesh->triangle_count++];
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

float edge_length(const struct mesh *mesh, size_t triangle, int corner)
{
    const uint32_t *corners = mesh->triangles[triangle];
    return length(sub(mesh->vertices[corners[corner]].position,
                      mesh->vertices[corners[(corner + 1) % 3]].position));
}

int longest_edge(const struct mesh *mesh, size_t triangle)
{
    int longest = 0;
    for (int corner = 1; corner < 3; corner++)
        if (edge_length(mesh, triangle, corner) > edge_length(mesh, triangle, longest))
            longest = corner;
    return longest;
}

// Whether an edge is split depends on the edge alone, so neighbours agree and no crack opens.
void refine_mesh(struct mesh *mesh, float limit)
{
    // An edge of n limits gives some n * n triangles. Many long ones make do with a looser limit.
    double squares = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        squares += pow(edge_length(mesh, i, longest_edge(mesh, i)), 2);
    limit = fmaxf(limit, (float)sqrt(squares / 300000));

    for (size_t i = 0; i < mesh->triangle_count;) {
        int corner = longest_edge(mesh, i);
        if (edge_length(mesh, i, corner) <= limit) {
            i++;
            continue;
        }
        uint32_t *corners = mesh->triangles[i];
        uint32_t end = corners[(corner + 1) % 3], opposite = corners[(corner + 2) % 3];
        struct vertex a = mesh->vertices[corners[corner]], b = mesh->vertices[end];
        struct vertex middle = {scale(add(a.position, b.position), 0.5f),
                                scale(add(a.normal, b.normal), 0.5f)};
        uint32_t added = corners[(corner + 1) % 3] = add_vertex(mesh, middle);
        add_triangle(mesh, added, end, opposite);
    }
}

void free_mesh(struct mesh *mesh)
{
    free(mesh->vertices);
    free(mesh->triangles);
}
