// For one type of image and of colour. The options define IMAGE, COLOUR, READ and WRITE; AT, which
// takes the image's coordinates from four; and SIZE, which asks for the image's size.
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

static int4 place(void)
{
    return (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
}

static size_t item(void)
{
    return (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) +
           get_global_id(0);
}

#define FACTS(image) \
    (int8)(SIZE(image), get_image_channel_order(image), get_image_channel_data_type(image), 0, 0, 0)

kernel void store(write_only IMAGE image, global const COLOUR *colours, global int8 *facts)
{
    WRITE(image, AT(place()), colours[item()]);
    if (item() == 0)
        *facts = FACTS(image);
}

kernel void load(read_only IMAGE image, global COLOUR *colours, global int8 *facts)
{
    colours[item()] = READ(image, AT(place()));
    if (item() == 0)
        *facts = FACTS(image);
}

#ifndef IS_BUFFER
constant sampler_t bordered = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

static COLOUR sample_at(read_only IMAGE image, sampler_t sampler, float4 at)
{
    return READ(image, sampler, AT(at));
}

kernel void sample(read_only IMAGE image, sampler_t sampler, global const float4 *places,
                   global COLOUR *colours)
{
    const sampler_t edged =
        CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    size_t i = get_global_id(0);
    colours[3 * i] = sample_at(image, sampler, places[i]);
    colours[3 * i + 1] = READ(image, bordered, AT(convert_int4_rte(places[i])));
    colours[3 * i + 2] = sample_at(image, edged, places[i]);
}
#endif
