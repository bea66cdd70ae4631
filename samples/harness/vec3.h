// Three floats, by value.
#ifndef SAMPLES_VEC3_H
#define SAMPLES_VEC3_H

#include <math.h>

typedef struct vec3 {
    float x, y, z;
} vec3;

static inline vec3 add(vec3 a, vec3 b)
{
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 sub(vec3 a, vec3 b)
{
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 scale(vec3 a, float factor)
{
    return (vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline vec3 mix(vec3 a, vec3 b, float share_of_b)
{
    return add(a, scale(sub(b, a), share_of_b));
}

static inline float dot(vec3 a, vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 cross(vec3 a, vec3 b)
{
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float length(vec3 a)
{
    return sqrtf(dot(a, a));
}

static inline vec3 normalize(vec3 a)
{
    return scale(a, 1 / length(a));
}

#endif
