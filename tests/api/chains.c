// Chains of levels, created arrays, and pointing a wrapped object at a new name.
#include "checked_image.h"
#include "suite.h"

enum {
    MAX_LEVELS = 8,
};

struct checked_chain {
    clgl_object *object;
    uint32_t count;
    struct checked_image levels[MAX_LEVELS];
};

static uint32_t halved(uint32_t size, uint32_t times)
{
    return size >> times ? size >> times : 1;
}

// Takes the levels' objects anew. Those that there were before keep their model.
static void follow(struct checked_chain *chain, struct shape first, uint32_t count)
{
    assert_int_equal(clgl_level_count(chain->object), count);
    assert_null(clgl_level(chain->object, count));
    assert_ptr_equal(clgl_mem(chain->object), clgl_mem(clgl_level(chain->object, 0)));
    for (uint32_t i = 0; i < count; i++) {
        const struct checked_image was = chain->levels[i];
        struct checked_image *level = &chain->levels[i];
        *level = image_follow(&suite.cl, clgl_level(chain->object, i));
        assert_int_equal(clgl_gl_name(level->object), clgl_gl_name(chain->object));
        assert_int_equal(level->shape.level, first.level + (int32_t)i);
        assert_int_equal(level->shape.width, halved(first.width, i));
        assert_int_equal(level->shape.height, halved(first.height, i));
        assert_int_equal(level->shape.depth,
                         halved(first.depth, first.target == GL_TEXTURE_3D ? i : 0));
        if (i < chain->count) {
            level->seed = was.seed;
            level->written = was.written;
        }
    }
    chain->count = count;
}

static void check_levels(const struct checked_chain *chain)
{
    for (uint32_t i = 0; i < chain->count; i++)
        image_check(&chain->levels[i]);
}

// In one hand-off each way.
static void chain_round(struct checked_chain *chain)
{
    clgl_stats stats;
    for (uint32_t i = 0; i < chain->count; i++)
        image_gl_write(&chain->levels[i]);
    clgl_reset_stats(suite.cl.bridge);
    OK(clgl_acquire(suite.cl.bridge, &(clgl_use){.object = chain->object}, 1));
    for (uint32_t i = 0; i < chain->count; i++) {
        image_check_cl(&chain->levels[i]);
        image_cl_write(&chain->levels[i]);
    }
    OK(clgl_release(suite.cl.bridge, &(clgl_use){.object = chain->object}, 1));
    OK(clgl_get_stats(suite.cl.bridge, &stats));
    assert_int_equal(stats.acquires + stats.releases, 2);
    check_levels(chain);
}

static struct checked_chain create_chain(GLenum format, struct shape shape, uint32_t levels,
                                         uint32_t count)
{
    struct checked_chain chain = {0};
    const clgl_object_desc desc = {
        .kind = CLGL_TEXTURE,
        .target = shape.target,
        .format = format,
        .width = shape.width,
        .height = shape.height,
        .depth = shape.target == GL_TEXTURE_2D ? 0 : shape.depth,
        .levels = levels,
    };
    OK(clgl_create_object(suite.cl.bridge, &desc, &chain.object));
    follow(&chain, shape, count);
    return chain;
}

static void created_levels_and_layers(void **state)
{
    const GLenum target = ARGUMENT(GLenum);
    const struct shape shape = {target, 37, 11, target == GL_TEXTURE_2D ? 1 : 5, 0};
    const struct {
        GLenum format;
        uint32_t levels, count;
    } cases[] = {
        {GL_RGBA8, CLGL_ALL_LEVELS, 6},
        {GL_R32UI, 3, 3},
        {GL_RGB10_A2, 2, 2},
        {GL_RGBA8, 0, 1},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        set_case("case %zu", i);
        struct checked_chain chain =
            create_chain(cases[i].format, shape, cases[i].levels, cases[i].count);
        check_levels(&chain);
        chain_round(&chain);
        clgl_destroy_object(chain.object);
    }
}

static void a_resize_keeps_each_level(void **state)
{
    struct shape shape = {ARGUMENT(GLenum), 8, 6, ARGUMENT(GLenum) == GL_TEXTURE_2D ? 1 : 2, 0};
    const uint32_t layers = shape.target == GL_TEXTURE_2D ? 0 : 3;
    struct checked_chain chain = create_chain(GL_RGBA8, shape, CLGL_ALL_LEVELS, 4);
    chain_round(&chain);
    OK(clgl_resize_texture(chain.object, 40, 9, layers));
    follow(&chain, (struct shape){shape.target, 40, 9, layers ? layers : 1, 0}, 6);
    check_levels(&chain);
    chain_round(&chain);
    OK(clgl_resize_texture(chain.object, 3, 2, layers));
    follow(&chain, (struct shape){shape.target, 3, 2, layers ? layers : 1, 0}, 2);
    check_levels(&chain);
    clgl_destroy_object(chain.object);
}

static void levels_may_be_listed_alone(UNUSED void **state)
{
    struct checked_chain chain = create_chain(GL_RGBA8, odd_plane, 3, 3);
    clgl_bridge *bridge = suite.cl.bridge;
    const clgl_use whole = {.object = chain.object};
    const clgl_use parts[] = {{.object = chain.levels[0].object, .access = CLGL_READ},
                              {.object = chain.levels[2].object, .access = CLGL_OVERWRITE}};
    image_gl_write(&chain.levels[0]);
    GIVES(CLGL_ERROR_DUPLICATE_OBJECT, clgl_acquire(bridge, (clgl_use[]){parts[1], whole}, 2));
    OK(clgl_acquire(bridge, parts, 2));
    image_check_cl(&chain.levels[0]);
    image_cl_write(&chain.levels[2]);
    GIVES(CLGL_ERROR_NOT_ACQUIRED, clgl_release(bridge, &whole, 1));
    GIVES(CLGL_ERROR_ALREADY_ACQUIRED, clgl_resize_texture(chain.object, 4, 4, 0));
    OK(clgl_release(bridge, parts, 2));

    clgl_destroy_object(chain.levels[1].object);
    GIVES(CLGL_ERROR_WRONG_KIND, clgl_refresh(chain.levels[1].object));
    GIVES(CLGL_ERROR_OUT_OF_RANGE, clgl_resize_texture(chain.object, 2, 2, 0));
    check_levels(&chain);
    OK(clgl_acquire(bridge, &whole, 1));
    clgl_destroy_object(chain.object);
}

static void many_chains_fit_in_one_list(UNUSED void **state)
{
    struct cl_side cl;
    clgl_use uses[9] = {{0}};
    const clgl_object_desc desc = {
        .kind = CLGL_TEXTURE, .format = GL_RGBA8, .width = 32, .height = 1, .levels = 6};
    cl_side_open(&cl, NULL);
    for (size_t i = 0; i < COUNT(uses); i++)
        OK(clgl_create_object(cl.bridge, &desc, &uses[i].object));
    struct checked_image first = image_follow(&cl, clgl_level(uses[0].object, 0));
    struct checked_image last = image_follow(&cl, clgl_level(uses[8].object, 5));
    OK(clgl_acquire(cl.bridge, uses, COUNT(uses)));
    image_cl_write(&first);
    image_cl_write(&last);
    OK(clgl_release(cl.bridge, uses, COUNT(uses)));
    image_check(&first);
    image_check(&last);
    cl_side_close(&cl);
}

static GLuint immutable_texture(GLsizei levels, struct shape shape)
{
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexStorage2D(GL_TEXTURE_2D, levels, GL_RGBA8, (GLsizei)shape.width, (GLsizei)shape.height);
    glBindTexture(GL_TEXTURE_2D, 0);
    return name;
}

static void a_wrapped_chain_follows_a_new_name(UNUSED void **state)
{
    skip_unless(gl_is_es() || gl_has(4, 2), "immutable textures");
    GLuint name = immutable_texture(4, odd_plane);
    struct checked_chain chain = {0};
    clgl_object_desc desc = {
        .kind = CLGL_TEXTURE, .gl_name = name, .target = GL_TEXTURE_2D, .level = 1, .levels = 4};
    GIVES(CLGL_ERROR_ZERO_SIZE, clgl_create_object(suite.cl.bridge, &desc, &chain.object));
    desc.levels = CLGL_ALL_LEVELS;
    OK(clgl_create_object(suite.cl.bridge, &desc, &chain.object));
    follow(&chain, (struct shape){GL_TEXTURE_2D, 18, 5, 1, 1}, 3);
    chain_round(&chain);

    GIVES(CLGL_ERROR_NOT_A_TEXTURE, clgl_rewrap(chain.object, 0));
    chain_round(&chain);
    // The old name goes last, and then first.
    for (int early = 0; early < 2; early++) {
        if (early)
            glDeleteTextures(1, &name);
        const GLuint next = immutable_texture(6 - early, (struct shape){.width = 64, .height = 20});
        OK(clgl_rewrap(chain.object, next));
        if (!early)
            glDeleteTextures(1, &name);
        name = next;
        follow(&chain, (struct shape){GL_TEXTURE_2D, 32, 10, 1, 1}, 5 - (uint32_t)early);
        chain_round(&chain);
    }
    clgl_destroy_object(chain.object);
    glDeleteTextures(1, &name);
}

// As a renderer resizes a mutable texture. GL keeps any old levels beyond the new last one.
static void specify_with_mipmaps(GLuint name, GLsizei width, GLsizei height)
{
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glGenerateMipmap(GL_TEXTURE_2D);
    glBindTexture(GL_TEXTURE_2D, 0);
}

static struct checked_chain wrap_mutable_chain(GLsizei width, GLsizei height)
{
    skip_unless(suite.route != CLGL_ROUTE_NATIVE, "a route that follows new storage");
    struct checked_chain chain = {0};
    clgl_object_desc desc = {
        .kind = CLGL_TEXTURE, .target = GL_TEXTURE_2D, .levels = CLGL_ALL_LEVELS};
    glGenTextures(1, &desc.gl_name);
    specify_with_mipmaps(desc.gl_name, width, height);
    OK(clgl_create_object(suite.cl.bridge, &desc, &chain.object));
    return chain;
}

static void a_smaller_texture_has_fewer_levels(UNUSED void **state)
{
    struct checked_chain chain = wrap_mutable_chain(64, 20);
    const GLuint name = clgl_gl_name(chain.object);
    assert_int_equal(clgl_level_count(chain.object), 7);
    specify_with_mipmaps(name, 9, 5);
    OK(clgl_refresh(chain.object));
    follow(&chain, (struct shape){GL_TEXTURE_2D, 9, 5, 1, 0}, 4);
    chain_round(&chain);
    clgl_destroy_object(chain.object);
    glDeleteTextures(1, &name);
}

// One texel more changes the size of the first level alone.
static void a_chain_is_refreshed_while_acquired(UNUSED void **state)
{
    struct checked_chain chain = wrap_mutable_chain(16, 8);
    const GLuint name = clgl_gl_name(chain.object);
    const clgl_use use = {.object = chain.object};
    follow(&chain, (struct shape){GL_TEXTURE_2D, 16, 8, 1, 0}, 5);
    OK(clgl_acquire(suite.cl.bridge, &use, 1));
    image_cl_write(&chain.levels[1]);
    GIVES(CLGL_ERROR_ALREADY_ACQUIRED, clgl_refresh(chain.object));
    specify_with_mipmaps(name, 17, 8);
    image_gl_write(&chain.levels[1]);
    GIVES(CLGL_ERROR_RESPECIFIED, clgl_release(suite.cl.bridge, &use, 1));
    OK(clgl_refresh(chain.object));
    follow(&chain, (struct shape){GL_TEXTURE_2D, 17, 8, 1, 0}, 5);
    image_check(&chain.levels[1]);
    chain_round(&chain);
    clgl_destroy_object(chain.object);
    glDeleteTextures(1, &name);
}

// A renderer may start at 1x1, before it knows the size of its window.
static void a_chain_of_one_texel_has_a_mipmap_filter(UNUSED void **state)
{
    struct checked_chain chain =
        create_chain(GL_RGBA8, (struct shape){GL_TEXTURE_2D, 1, 1, 1, 0}, CLGL_ALL_LEVELS, 1);
    OK(clgl_resize_texture(chain.object, 16, 16, 0));
    GLint filter = 0;
    glBindTexture(GL_TEXTURE_2D, clgl_gl_name(chain.object));
    glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, &filter);
    glBindTexture(GL_TEXTURE_2D, 0);
    assert_int_equal(filter, GL_LINEAR_MIPMAP_LINEAR);
    clgl_destroy_object(chain.object);
}

// A renderer that deletes all its attachments and makes them again gets the names in a new order.
static void the_old_name_may_have_another_target(UNUSED void **state)
{
    skip_unless(suite.profile != CONTEXT_CORE, "a GL in which a program may choose a name");
    struct checked_image old = image_wrap(&suite.cl, GL_RGBA8, odd_plane);
    struct checked_image next = image_in_gl(&suite.cl, GL_RGBA8, odd_plane);
    glDeleteTextures(1, &old.wrapped);
    glBindTexture(GL_TEXTURE_3D, old.wrapped);
    OK(clgl_rewrap(old.object, next.wrapped));
    NO_GL_ERROR();
    next.object = old.object;
    image_round(&next);
    image_finish(&next);
    glDeleteTextures(1, &old.wrapped);
}

static void a_buffer_follows_a_new_name(UNUSED void **state)
{
    struct checked_buffer old = buffer_create(&suite.cl, WRAPPED, 1000);
    struct checked_buffer next = buffer_in_gl(&suite.cl, WRAPPED, 3000);
    buffer_acquire(&old, CLGL_READ_WRITE, 0, 0);
    buffer_cl_step(&old);
    GIVES(CLGL_ERROR_ALREADY_ACQUIRED, clgl_rewrap(old.object, next.wrapped));
    buffer_release(&old);

    OK(clgl_rewrap(old.object, next.wrapped));
    next.use.object = next.object = old.object;
    assert_int_equal(clgl_size(next.object), 3000);
    buffer_round(&next);
    buffer_finish(&next);
    uint8_t seen[1000];
    gl_read(old.wrapped, 0, sizeof seen, seen);
    require_same_bytes(seen, old.bytes, sizeof seen, "in the old buffer");
    buffer_forget(&old);
}

static void what_cannot_be_a_chain_is_refused(UNUSED void **state)
{
    clgl_bridge *bridge = suite.cl.bridge;
    clgl_object *object = NULL;
    clgl_ring *ring = NULL;
    clgl_object_desc desc = {
        .kind = CLGL_TEXTURE, .format = GL_R8, .width = 8, .height = 8, .levels = 5};
    GIVES(CLGL_ERROR_OUT_OF_RANGE, clgl_create_object(bridge, &desc, &object));
    desc.levels = 2;
    GIVES(CLGL_ERROR_INVALID_ARGUMENT,
          clgl_create_ring(bridge, &(clgl_ring_desc){.object = desc}, &ring));
    desc.target = GL_TEXTURE_2D_ARRAY;
    GIVES(CLGL_ERROR_ZERO_SIZE, clgl_create_object(bridge, &desc, &object));
    desc.depth = 1 << 20;
    GIVES(CLGL_ERROR_TOO_LARGE, clgl_create_object(bridge, &desc, &object));
    desc = (clgl_object_desc){.size = 16, .levels = 1};
    GIVES(CLGL_ERROR_INVALID_ARGUMENT, clgl_create_object(bridge, &desc, &object));
    assert_int_equal(clgl_level_count(NULL), 0);
    assert_null(clgl_level(NULL, 0));
}

TOPIC(chains, TEST_WITH(created_levels_and_layers, GL_TEXTURE_2D),
      TEST_WITH(created_levels_and_layers, GL_TEXTURE_2D_ARRAY),
      TEST_WITH(created_levels_and_layers, GL_TEXTURE_3D),
      TEST_WITH(a_resize_keeps_each_level, GL_TEXTURE_2D),
      TEST_WITH(a_resize_keeps_each_level, GL_TEXTURE_2D_ARRAY), TEST(levels_may_be_listed_alone),
      TEST(many_chains_fit_in_one_list), TEST(a_wrapped_chain_follows_a_new_name),
      TEST(a_smaller_texture_has_fewer_levels), TEST(a_chain_is_refreshed_while_acquired),
      TEST(a_chain_of_one_texel_has_a_mipmap_filter), TEST(the_old_name_may_have_another_target),
      TEST(a_buffer_follows_a_new_name), TEST(what_cannot_be_a_chain_is_refused));
