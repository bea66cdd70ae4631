#include "image_model.h"

#include <math.h>
#include <string.h>

static bool is_normalised(const struct channel_type *type)
{
    return type->colour == FLOAT && type->type != CL_FLOAT && type->type != CL_HALF_FLOAT;
}

double stored_value(const struct image_model *image, size_t index)
{
    long double value = get_value(image->type->stored, image->texels, index);
    if (image->type->type == CL_HALF_FLOAT)
        return (double)half_value((unsigned)value);
    if (is_normalised(image->type))
        return (double)fmaxl(value / most_of(image->type->stored), -1);
    return (double)value;
}

double written_value(const struct channel_type *type, double value, double *tolerance)
{
    *tolerance = type->type == CL_HALF_FLOAT ? fabs(value) / 1024 : 0;
    if (type->colour != FLOAT)
        return (double)fminl(fmaxl(value, least_of(type->stored)), most_of(type->stored));
    if (!is_normalised(type))
        return value;
    *tolerance = 0.6 / (double)most_of(type->stored);
    return isnan(value) ? 0 : fmin(fmax(value, is_signed(type->stored) ? -1 : 0), 1);
}

static double texel_value(const struct image_model *image, const long at[3], unsigned channel)
{
    char source = image->order->read[channel];
    if (source == '_' || source == '!')
        return source == '!';
    size_t texel = 0;
    for (unsigned axis = 3; axis-- > 0;) {
        if (at[axis] < 0 || at[axis] >= (long)image->size[axis])
            return 0;
        texel = texel * image->size[axis] + (size_t)at[axis];
    }
    return stored_value(image, texel * strlen(image->order->stored) + (size_t)(source - '0'));
}

// Addresses the endless plane of texels. What stays outside the image is the border.
static long address(long i, long size, cl_addressing_mode mode)
{
    long cycle = (i % (2 * size) + 2 * size) % (2 * size);
    if (mode == CL_ADDRESS_REPEAT)
        return cycle % size;
    if (mode == CL_ADDRESS_MIRRORED_REPEAT)
        return cycle < size ? cycle : 2 * size - 1 - cycle;
    return mode == CL_ADDRESS_CLAMP || (i >= 0 && i < size) ? i : i < 0 ? 0 : size - 1;
}

double sampled_value(const struct image_model *image, struct sampler_model sampler,
                     const float at[3], unsigned channel)
{
    bool linear = sampler.filter == CL_FILTER_LINEAR;
    double sum = 0;
    for (unsigned corner = 0; corner < (linear ? 1U << image->axes : 1); corner++) {
        long texel[3];
        double weight = 1;
        for (unsigned axis = 0; axis < 3; axis++) {
            long size = (long)image->size[axis], far = corner >> axis & 1;
            if (axis >= image->axes) {
                texel[axis] = address(lrintf(at[axis]), size, CL_ADDRESS_CLAMP_TO_EDGE);
                continue;
            }
            double u = at[axis] * (double)(sampler.normalised ? size : 1) - (linear ? 0.5 : 0);
            texel[axis] = address((long)floor(u) + far, size, sampler.addressing);
            if (linear)
                weight *= far ? u - floor(u) : 1 - (u - floor(u));
        }
        sum += weight * texel_value(image, texel, channel);
    }
    return sum;
}
