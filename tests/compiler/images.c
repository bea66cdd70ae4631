// Each type of image, format and sampler: a kernel writes an image, and others read it.
#include "image_model.h"
#include "runner.h"
#include "topics.h"

#include "images.cl.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_TEXELS = 5 * 3 * 4,
    PLACES = 256,
    MOST_FORMATS = 256
};

static const struct channel_order orders[] = {
    {CL_RGBA, "rgba", "rgba", "0123"},
    {CL_BGRA, "bgra", "bgra", "2103"},
    {CL_ARGB, "argb", "argb", "1230"},
    {CL_R, "r", "r", "0__!"},
    {CL_A, "a", "a", "___0"},
    {CL_RG, "rg", "rg", "01_!"},
    {CL_RA, "ra", "ra", "0__1"},
    {CL_INTENSITY, "intensity", "r", "0000"},
    {CL_LUMINANCE, "luminance", "r", "000!"},
};

static const struct channel_type types[] = {
    {CL_FLOAT, "float", FLOAT, FLOAT},           {CL_UNORM_INT8, "unorm8", UCHAR, FLOAT},
    {CL_HALF_FLOAT, "half", USHORT, FLOAT},      {CL_UNORM_INT16, "unorm16", USHORT, FLOAT},
    {CL_SNORM_INT8, "snorm8", CHAR, FLOAT},      {CL_SNORM_INT16, "snorm16", SHORT, FLOAT},
    {CL_SIGNED_INT8, "char", CHAR, INT},         {CL_SIGNED_INT16, "short", SHORT, INT},
    {CL_SIGNED_INT32, "int", INT, INT},          {CL_UNSIGNED_INT8, "uchar", UCHAR, UINT},
    {CL_UNSIGNED_INT16, "ushort", USHORT, UINT}, {CL_UNSIGNED_INT32, "uint", UINT, UINT},
};

static const struct shape {
    cl_mem_object_type type;
    unsigned axes;
    const char *name;
    size_t size[3];
    const char *options;
} shapes[] = {
    // clang-format off
    {CL_MEM_OBJECT_IMAGE2D, 2, "2d", {5, 3, 1},
     "-DAT(v)=v.xy -DSIZE(i)=get_image_dim(i).x,get_image_height(i),1"},
    {CL_MEM_OBJECT_IMAGE3D, 3, "3d", {5, 3, 4},
     "-DAT(v)=v -DSIZE(i)=get_image_width(i),get_image_dim(i).y,get_image_depth(i)"},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, "2d_array", {5, 3, 4},
     "-DAT(v)=v -DSIZE(i)=get_image_dim(i),(int)get_image_array_size(i)"},
    {CL_MEM_OBJECT_IMAGE1D, 1, "1d", {5, 1, 1},
     "-DAT(v)=v.x -DSIZE(i)=get_image_width(i),1,1"},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, 1, "1d_array", {5, 3, 1},
     "-DAT(v)=v.xy -DSIZE(i)=get_image_width(i),(int)get_image_array_size(i),1"},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, 1, "1d_buffer", {5, 1, 1},
     "-DAT(v)=v.x -DSIZE(i)=get_image_width(i),1,1 -DIS_BUFFER"},
    // clang-format on
};

static const struct sampler_model samplers[] = {
    {CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR},
    {CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR},
    {CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_LINEAR},
    {CL_TRUE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR},
    {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR},
    {CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR},
    // Integers have only these.
    {CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST},
    {CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST},
    {CL_TRUE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST},
    {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST},
    {CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST},
    {CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST},
};
enum {
    LINEAR_SAMPLERS = 6
};

// What a short run takes.
static const char usual[] = " 2d.rgba.float 2d.bgra.unorm8 2d.r.half 2d.a.unorm8 2d.luminance.float"
                            " 2d.rg.snorm16 2d.rgba.char 2d.r.ushort 3d.rgba.unorm8"
                            " 2d_array.rgba.float 1d.rgba.float 1d_array.rgba.float"
                            " 1d_buffer.rgba.unorm8 1d_buffer.r.snorm8 1d_buffer.rgba.snorm16 ";

static cl_program programs[COUNT(shapes)][TYPE_COUNT];
static size_t images_checked;

struct image {
    struct image_model model;
    cl_mem memory, buffer;
    cl_program program;
    struct range range;
    size_t count;
    uint32_t texels[MOST_TEXELS * 4];
};

static cl_program program_for(const struct shape *shape, enum type colour)
{
    cl_program *program = &programs[shape - shapes][colour];
    const char *suffix = colour == FLOAT ? "f" : colour == INT ? "i" : "ui";
    char options[256];
    snprintf(options, sizeof options,
             "-DIMAGE=image%s_t -DCOLOUR=%s4 -DREAD=read_image%s -DWRITE=write_image%s %s",
             shape->name, type_names[colour], suffix, suffix, shape->options);
    if (!*program)
        *program = build(&tested, images_cl, options);
    return *program;
}

static bool is_supported(const struct shape *shape, cl_image_format format)
{
    cl_image_format formats[MOST_FORMATS];
    cl_uint count = 0;
    CL(clGetSupportedImageFormats(tested.context, CL_MEM_READ_WRITE, shape->type, MOST_FORMATS,
                                  formats, &count));
    for (cl_uint i = 0; i < count && i < MOST_FORMATS; i++) {
        if (memcmp(&formats[i], &format, sizeof format) == 0)
            return true;
    }
    return false;
}

static void create_image(struct image *image, const struct shape *shape, cl_image_format format)
{
    cl_int error = CL_SUCCESS;
    if (shape->type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        image->buffer = clCreateBuffer(tested.context, 0, sizeof image->texels, NULL, &error);
    CL(error);
    cl_image_desc desc = {.image_type = shape->type,
                          .image_width = shape->size[0],
                          .image_height = shape->size[1],
                          .image_depth = shape->size[2],
                          .image_array_size = shape->size[shape->axes % 3],
                          .buffer = image->buffer};
    image->memory = clCreateImage(tested.context, CL_MEM_READ_WRITE, &format, &desc, NULL, &error);
    CL(error);
}

static void run_on_texels(struct image *image, const char *kernel, void *colours)
{
    const struct image_model *m = &image->model;
    cl_uint facts[8] = {0};
    launch(&tested, image->program, kernel, image->range,
           ARGUMENTS(VALUE(image->memory), BUFFER(colours, image->count * 16), ARRAY(facts)));
    size_t expected[] = {m->size[0], m->size[1], m->size[2], m->order->order, m->type->type};
    for (size_t i = 0; i < COUNT(expected); i++)
        REQUIRE(facts[i] == expected[i], "query %zu of %s gave %u", i, kernel, facts[i]);
}

// Many of the colours are more than a channel can hold.
static void check_store(struct image *image)
{
    const struct channel_type *type = image->model.type;
    uint32_t colours[MOST_TEXELS * 4];
    uint64_t state = 1;
    for (size_t i = 0; i < COUNT(colours); i++)
        set_value(type->colour, colours, i,
                  type->colour != FLOAT ? random_value(type->colour, &state)
                                        : (int)(next_random(&state) % 2601) / 1000.0 - 1.3);
    if (type->type == CL_UNORM_INT8 || type->type == CL_SNORM_INT16)
        set_value(FLOAT, colours, 4, NAN);
    run_on_texels(image, "store", colours);
    CL(clEnqueueReadImage(tested.queue, image->memory, CL_TRUE, (size_t[3]){0}, image->model.size,
                          0, 0, image->texels, 0, NULL, NULL));

    const char *stored = image->model.order->stored;
    for (size_t i = 0, channels = strlen(stored); i < image->count * channels; i++) {
        size_t source = i / channels * 4 + strcspn("rgba", (char[]){stored[i % channels], 0});
        double given = (double)get_value(type->colour, colours, source), tolerance = 0;
        double want = written_value(type, given, &tolerance), got = stored_value(&image->model, i);
        REQUIRE(fabs(got - want) <= tolerance, "channel %zu holds %.9g for %.9g", i, got, given);
    }
}

static void check_colour(const struct image *image, struct sampler_model sampler, const float at[3],
                         const uint32_t colour[4])
{
    enum type type = image->model.type->colour;
    double tolerance = type != FLOAT ? 0 : sampler.filter == CL_FILTER_LINEAR ? 1e-5 : 2e-7;
    for (unsigned channel = 0; channel < 4; channel++) {
        double got = (double)get_value(type, colour, channel);
        double want = sampled_value(&image->model, sampler, at, channel);
        REQUIRE(fabs(got - want) <= tolerance,
                "channel %u at (%g, %g, %g) is %.9g, not %.9g, with sampler (%u, 0x%x, 0x%x)",
                channel, at[0], at[1], at[2], got, want, sampler.normalised, sampler.addressing,
                sampler.filter);
    }
}

static void check_load(struct image *image)
{
    uint32_t colours[MOST_TEXELS][4] = {0};
    run_on_texels(image, "load", colours);
    const size_t *size = image->model.size;
    for (size_t i = 0; i < image->count; i++) {
        size_t x = i % size[0], y = i / size[0] % size[1], z = i / size[0] / size[1];
        check_colour(image, (struct sampler_model){CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST},
                     (float[]){(float)x, (float)y, (float)z}, colours[i]);
    }
}

static void check_sampler(struct image *image, struct sampler_model model)
{
    // Odd 128ths are exact as floats, and never lie between two texels.
    float places[PLACES][4];
    uint64_t state = 1;
    for (size_t i = 0; i < PLACES * 4; i++) {
        int reach = model.normalised ? 128 : 384;
        int steps = (int)(next_random(&state) % (unsigned)(reach * 3 / 2 + 64)) - reach / 2;
        places[i / 4][i % 4] = (float)(2 * steps + 1) / 128;
    }
    cl_int error = CL_SUCCESS;
    cl_sampler sampler =
        clCreateSampler(tested.context, model.normalised, model.addressing, model.filter, &error);
    CL(error);
    uint32_t colours[PLACES][3][4] = {0};
    launch(&tested, image->program, "sample", LINE(PLACES, 32),
           ARGUMENTS(VALUE(image->memory), VALUE(sampler), ARRAY(places), ARRAY(colours)));
    CL(clReleaseSampler(sampler));

    struct sampler_model bordered = {CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST};
    struct sampler_model edged = {CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST};
    for (size_t i = 0; i < PLACES; i++) {
        const float *at = places[i], whole[] = {rintf(at[0]), rintf(at[1]), rintf(at[2])};
        check_colour(image, model, at, colours[i][0]);
        check_colour(image, bordered, whole, colours[i][1]);
        check_colour(image, edged, at, colours[i][2]);
    }
}

static void check_image(size_t index, uint32_t unused)
{
    (void)unused;
    const struct channel_type *type = &types[index % COUNT(types)];
    const struct channel_order *order = &orders[index / COUNT(types) % COUNT(orders)];
    const struct shape *shape = &shapes[index / COUNT(types) / COUNT(orders)];
    cl_image_format format = {order->order, type->type};
    char name[64], word[sizeof name + 2];
    snprintf(name, sizeof name, "%s.%s.%s", shape->name, order->name, type->name);
    snprintf(word, sizeof word, " %s ", name);
    if (!is_chosen(name, strstr(usual, word)) || !is_supported(shape, format))
        return;
    set_case("%s", name);

    const size_t *size = shape->size;
    struct image image = {
        .model = {order, type, {size[0], size[1], size[2]}, shape->axes, image.texels},
        .program = program_for(shape, type->colour),
        .range = {3, {size[0], size[1], size[2]}, {size[0], 1, 1}, {0}},
        .count = size[0] * size[1] * size[2],
    };
    create_image(&image, shape, format);
    check_store(&image);
    check_load(&image);

    // The images take the samplers in turn. One format of each shape takes all in a long run.
    bool takes_all = settings.is_long && order == orders && type == types;
    size_t first = type->colour == FLOAT ? 0 : LINEAR_SAMPLERS;
    for (size_t i = first; i < COUNT(samplers) && !image.buffer; i++) {
        if (takes_all || i - first == images_checked % (COUNT(samplers) - first))
            check_sampler(&image, samplers[i]);
    }
    images_checked++;
    CL(clReleaseMemObject(image.memory));
    if (image.buffer)
        CL(clReleaseMemObject(image.buffer));
}

static void images_follow_the_model(void **state)
{
    (void)state;
    run_cases(check_image, COUNT(shapes) * COUNT(orders) * COUNT(types), 0);
    REQUIRE(images_checked > 0, "the device has none of the formats");
    printf("%zu images\n", images_checked);
    for (size_t i = 0; i < COUNT(shapes) * TYPE_COUNT; i++) {
        if (programs[i / TYPE_COUNT][i % TYPE_COUNT])
            CL(clReleaseProgram(programs[i / TYPE_COUNT][i % TYPE_COUNT]));
    }
}

int test_images(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(images_follow_the_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
