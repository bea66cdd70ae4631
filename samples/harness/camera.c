#include "harness.h"

static const float focal_length = 3.2f; // in half heights of the window

struct view current_view(void)
{
    const struct camera *camera = &app.camera;
    float level = cosf(camera->pitch);
    struct view view = {
        .right = {cosf(camera->yaw), 0, -sinf(camera->yaw)},
        .back = {sinf(camera->yaw) * level, sinf(camera->pitch), cosf(camera->yaw) * level},
        .focal_x = focal_length * (float)app.height / (float)app.width,
        .focal_y = focal_length,
    };
    float fit = fmaxf(camera->half_width * view.focal_x, camera->half_height * view.focal_y);
    view.up = cross(view.back, view.right);
    view.eye = add(camera->target, scale(view.back, fit * expf(-camera->zoom)));
    return view;
}

vec3 pointer_ray(void)
{
    struct view view = current_view();
    vec3 across = add(scale(view.right, app.pointer.x / view.focal_x),
                      scale(view.up, app.pointer.y / view.focal_y));
    return normalize(sub(across, view.back));
}

bool pointer_on_plane(vec3 point, vec3 normal, vec3 *hit)
{
    vec3 eye = current_view().eye, ray = pointer_ray();
    float distance = dot(sub(point, eye), normal) / dot(ray, normal);
    if (!(distance > 0 && distance < 100))
        return false;
    *hit = add(eye, scale(ray, distance));
    return true;
}
