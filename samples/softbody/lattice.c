// Fills a mesh with a cubic lattice of masses, which carries the mesh as its skin.
//
// Springs along the mesh's own edges would be as bad as its worst triangle, and would leave it
// hollow. A lattice has the same springs for every mesh, so one time step is always stable.
#include "softbody.h"

#include <stdlib.h>

// The mesh spans 20 cells at most, and the rest is a margin.
enum {
    SIDE = 24,
    NODES = SIDE * SIDE * SIDE
};

// A cell has the number of the node at its lowest corner.
struct grid {
    bool skin[NODES];
    float clearance[NODES]; // 0 where no skin is near
    int32_t mass[NODES];    // -1 for none
};

static const int strides[3] = {1, SIDE, SIDE *SIDE};

static vec3 node_position(int node)
{
    int x = node % SIDE, y = node / SIDE % SIDE, z = node / (SIDE * SIDE);
    const float centre = 0.5f * (SIDE - 1);
    return scale((vec3){(float)x - centre, (float)y - centre, (float)z - centre}, CELL);
}

static int cell_of(vec3 point)
{
    vec3 at = scale(sub(point, node_position(0)), 1 / CELL);
    return (int)at.x + ((int)at.y + (int)at.z * SIDE) * SIDE;
}

static int corner_of(int cell, int corner)
{
    return cell + (corner & 1) + (corner >> 1 & 1) * strides[1] + (corner >> 2) * strides[2];
}

static void mark_point(struct grid *grid, vec3 point)
{
    int cell = cell_of(point);
    grid->skin[cell] = true;
    for (int corner = 0; corner < 8; corner++) {
        int node = corner_of(cell, corner);
        float distance = length(sub(point, node_position(node))) + 1e-6f;
        if (grid->clearance[node] == 0 || distance < grid->clearance[node])
            grid->clearance[node] = distance;
    }
}

static void mark_skin(struct grid *grid, const struct mesh *mesh)
{
    for (size_t i = 0; i < mesh->vertex_count; i++)
        mark_point(grid, mesh->vertices[i].position);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles[i];
        vec3 a = mesh->vertices[corners[0]].position;
        int parts = 1 + (int)(edge_length(mesh, i, longest_edge(mesh, i)) / (0.5f * CELL));
        vec3 u = scale(sub(mesh->vertices[corners[1]].position, a), 1 / (float)parts);
        vec3 v = scale(sub(mesh->vertices[corners[2]].position, a), 1 / (float)parts);
        for (int s = 0; s <= parts && parts > 1; s++)
            for (int t = 0; s + t <= parts; t++)
                mark_point(grid, add(a, add(scale(u, (float)s), scale(v, (float)t))));
    }
}

// Skin on five sides is enough, so a mesh with a hole is solid too.
static bool is_inside(const struct grid *grid, int cell)
{
    int sides = 0;
    for (int axis = 0; axis < 3; axis++) {
        int own = cell / strides[axis] % SIDE;
        bool below = false, above = false;
        for (int i = 0; i < SIDE; i++) {
            bool skin = grid->skin[cell + (i - own) * strides[axis]];
            below |= skin && i <= own;
            above |= skin && i >= own;
        }
        sides += below + above;
    }
    return sides >= 5;
}

static int number_masses(struct grid *grid)
{
    int count = 0;
    for (int node = 0; node < NODES; node++)
        grid->mass[node] = -1;
    for (int cell = 0; cell < NODES; cell++)
        if (is_inside(grid, cell))
            for (int corner = 0; corner < 8; corner++)
                grid->mass[corner_of(cell, corner)] = 0;
    for (int node = 0; node < NODES; node++)
        if (grid->mass[node] == 0)
            grid->mass[node] = count++;
    return count;
}

static void link_mass(struct lattice *lattice, const struct grid *grid, int node)
{
    int32_t *link = &lattice->links[grid->mass[node]];
    for (int axes = 1; axes <= 3; axes++) {
        for (int i = 0; i < 27; i++) {
            int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
            if (abs(x) + abs(y) + abs(z) != axes)
                continue;
            *link = grid->mass[node + x + y * strides[1] + z * strides[2]];
            link += lattice->count;
        }
    }
}

static void turn(float *x, float *y, float angle)
{
    float turned_x = *x * cosf(angle) - *y * sinf(angle);
    *y = *x * sinf(angle) + *y * cosf(angle);
    *x = turned_x;
}

// Above the floor and a little tilted, so that even a box lands on a corner.
static void hold_up(struct lattice *lattice)
{
    const float drop = 0.5f;
    float lowest = INFINITY;
    for (struct mass *m = lattice->masses; m < lattice->masses + lattice->count; m++) {
        turn(&m->position.x, &m->position.y, 0.035f);
        turn(&m->position.z, &m->position.y, 0.01f);
        lowest = fminf(lowest, m->position.y + m->clearance);
    }
    for (int i = 0; i < lattice->count; i++)
        lattice->masses[i].position.y += drop - lowest;
}

static struct anchor anchor_vertex(const struct grid *grid, struct vertex vertex)
{
    int cell = cell_of(vertex.position);
    struct anchor anchor = {
        .within = scale(sub(vertex.position, node_position(cell)), 1 / CELL),
        .normal = vertex.normal,
        .height = vertex.position.y,
    };
    for (int corner = 0; corner < 8; corner++)
        anchor.masses[corner] = grid->mass[corner_of(cell, corner)];
    return anchor;
}

struct lattice build_lattice(const struct mesh *mesh)
{
    struct grid *grid = allocate(1, sizeof *grid);
    mark_skin(grid, mesh);

    struct lattice lattice = {.count = number_masses(grid)};
    lattice.masses = allocate((size_t)lattice.count, sizeof *lattice.masses);
    lattice.links = allocate((size_t)lattice.count * DIRECTIONS, sizeof *lattice.links);
    lattice.anchors = allocate(mesh->vertex_count, sizeof *lattice.anchors);
    for (int node = 0; node < NODES; node++) {
        if (grid->mass[node] < 0)
            continue;
        lattice.masses[grid->mass[node]] =
            (struct mass){.position = node_position(node), .clearance = grid->clearance[node]};
        link_mass(&lattice, grid, node);
    }
    for (size_t i = 0; i < mesh->vertex_count; i++)
        lattice.anchors[i] = anchor_vertex(grid, mesh->vertices[i]);
    hold_up(&lattice);
    free(grid);
    return lattice;
}

void free_lattice(struct lattice *lattice)
{
    free(lattice->masses);
    free(lattice->links);
    free(lattice->anchors);
}
