// Dragging the body.
#include "softbody.h"

#include <stdlib.h>

// The mass nearest the eye among those under the pointer, or -1. Reading the masses stalls, but
// only once a click.
static int pick(GLuint buffer, int count, vec3 *position)
{
    struct mass *masses = read_buffer(buffer, (size_t)count * sizeof *masses);
    vec3 eye = current_view().eye, ray = pointer_ray();
    float nearest = INFINITY;
    int picked = -1;
    for (int i = 0; i < count; i++) {
        vec3 from_eye = sub(masses[i].position, eye);
        float depth = dot(from_eye, ray);
        if (length(cross(from_eye, ray)) < CELL && depth > 0 && depth < nearest) {
            nearest = depth;
            picked = i;
            *position = masses[i].position;
        }
    }
    free(masses);
    return picked;
}

struct input follow_hand(GLuint masses, int count)
{
    static bool was_down;
    static int held = -1;
    static vec3 hand;
    if (!app.pointer.down)
        held = -1;
    else if (!was_down)
        held = pick(masses, count, &hand);
    was_down = app.pointer.down;
    if (held >= 0)
        pointer_on_plane(hand, current_view().back, &hand);
    return (struct input){hand.x, clamp(hand.y, 0, 3), hand.z, (float)held};
}
