// A camera that orbits a target. common.glsl does the projection.
#ifndef SAMPLES_CAMERA_H
#define SAMPLES_CAMERA_H

#include "vec3.h"

#include <stdbool.h>

struct camera {
    vec3 target;
    float half_width, half_height; // of what must fit in the window, at the target
    float yaw, pitch;              // in radians; zeros look along -z
    float zoom;                    // the logarithm of the magnification
};

struct view {
    vec3 eye, right, up, back;
    float focal_x, focal_y;
};

struct view current_view(void);

// The unit direction from the eye through the pointer.
vec3 pointer_ray(void);

// Where that ray meets a plane. Returns false if it does not.
bool pointer_on_plane(vec3 point, vec3 normal, vec3 *hit);

#endif
