// Where state has an index, only that of the first viewport and colour buffer changes.
#include "driver/gl/draw.h"

const char *clgli_draw_obstacle(const struct gl *gl)
{
    if (gl->fn.EXT_window_rectangles &&
        (gl_integer(gl, GL_NUM_WINDOW_RECTANGLES_EXT) ||
         gl_integer(gl, GL_WINDOW_RECTANGLE_MODE_EXT) == GL_INCLUSIVE_EXT))
        return "window rectangles would clip clgl's draw";
    const GLenum targets[] = {
        GL_ANY_SAMPLES_PASSED,
        GL_ANY_SAMPLES_PASSED_CONSERVATIVE,
        gl->es ? 0 : GL_SAMPLES_PASSED,
        !gl->es || gl->fn.ES_VERSION_3_2 || gl->fn.EXT_geometry_shader ? GL_PRIMITIVES_GENERATED
                                                                       : 0,
    };
    GLint query = 0;
    for (size_t i = 0; !query && i < COUNT(targets); i++)
        if (targets[i])
            gl->fn.GetQueryiv(targets[i], GL_CURRENT_QUERY, &query);
    return query ? "a query is running that would count clgl's draw" : NULL;
}

void clgli_flip(const struct gl *gl, GLenum name)
{
    const bool on = gl->fn.IsEnabled(name);
    if ((name == GL_BLEND && gl->fn.Enablei) ||
        (name == GL_SCISSOR_TEST && gl->fn.Enablei && gl->fn.ViewportIndexedfv))
        (on ? gl->fn.Disablei : gl->fn.Enablei)(name, 0);
    else
        (on ? gl->fn.Disable : gl->fn.Enable)(name);
}

static void set_switch(const struct gl *gl, struct draw_state *state, GLenum name, bool on)
{
    if ((bool)gl->fn.IsEnabled(name) == on)
        return;
    clgli_flip(gl, name);
    assert(state->flipped_count < COUNT(state->flipped));
    state->flipped[state->flipped_count++] = name;
}

static void set_switches(const struct gl *gl, struct draw_state *state, bool compatibility)
{
    const struct {
        GLenum name;
        bool exists;
    } hindrances[] = {
        {GL_RASTERIZER_DISCARD, true},
        {GL_CULL_FACE, true},
        {GL_SCISSOR_TEST, true},
        {GL_STENCIL_TEST, true},
        {GL_BLEND, true},
        {GL_DITHER, true},
        {GL_POLYGON_OFFSET_FILL, true},
        {GL_POLYGON_SMOOTH, !gl->es},
        {GL_COLOR_LOGIC_OP, !gl->es},
        {GL_FRAMEBUFFER_SRGB, !gl->es},
        {GL_ALPHA_TEST, compatibility},
        {GL_POLYGON_STIPPLE, compatibility},
        {GL_DEPTH_BOUNDS_TEST_EXT, gl->fn.EXT_depth_bounds_test},
    };
    for (size_t i = 0; i < COUNT(hindrances); i++)
        if (hindrances[i].exists)
            set_switch(gl, state, hindrances[i].name, false);
    const size_t planes =
        !gl->es || gl->fn.EXT_clip_cull_distance ? gl_binding(gl, GL_MAX_CLIP_DISTANCES) : 0;
    for (GLenum i = 0; i < min_size(planes, MAX_DRAW_SWITCHES - COUNT(hindrances) - 1); i++)
        set_switch(gl, state, GL_CLIP_DISTANCE0 + i, false);
    // Depth is written only with the test on.
    set_switch(gl, state, GL_DEPTH_TEST, true);
}

static void set_viewport(const struct gl *gl, const GLfloat *box)
{
    if (gl->fn.ViewportIndexedfv)
        gl->fn.ViewportIndexedfv(0, box);
    else
        gl->fn.Viewport((GLint)box[0], (GLint)box[1], (GLsizei)box[2], (GLsizei)box[3]);
}

static void set_colour_mask(const struct gl *gl, const GLboolean *mask)
{
    if (gl->fn.ColorMaski)
        gl->fn.ColorMaski(0, mask[0], mask[1], mask[2], mask[3]);
    else
        gl->fn.ColorMask(mask[0], mask[1], mask[2], mask[3]);
}

static void set_depth_range(const struct gl *gl, GLdouble from, GLdouble to)
{
    if (gl->fn.DepthRangeIndexed)
        gl->fn.DepthRangeIndexed(0, from, to);
    else if (gl->fn.DepthRangeIndexedfOES)
        gl->fn.DepthRangeIndexedfOES(0, (GLfloat)from, (GLfloat)to);
    else if (gl->es)
        gl->fn.DepthRangef((GLfloat)from, (GLfloat)to);
    else
        gl->fn.DepthRange(from, to);
}

// A fragment's depth may be clamped to the range. One that NV_depth_buffer_float has made wider
// than 0 to 1 could not be put back, and need not change.
static void widen_depth_range(const struct gl *gl, struct draw_state *state)
{
    GLfloat range[2] = {0};
    gl->fn.GetFloatv(GL_DEPTH_RANGE, range);
    state->narrow_depth_range = range[0] > 0 || range[1] < 1;
    if (!state->narrow_depth_range)
        return;
    state->depth_range[0] = range[0];
    state->depth_range[1] = range[1];
    if (!gl->es)
        gl->fn.GetDoublev(GL_DEPTH_RANGE, state->depth_range);
    set_depth_range(gl, 0, 1);
}

void clgli_draw_begin(const struct gl *gl, uint32_t width, uint32_t height,
                      struct draw_state *state)
{
    const bool compatibility = gl_is_compatibility(gl);
    *state = (struct draw_state){
        .vertex_array = gl_binding(gl, GL_VERTEX_ARRAY_BINDING),
        .depth_mask = gl_integer(gl, GL_DEPTH_WRITEMASK),
        .depth_function = gl_integer(gl, GL_DEPTH_FUNC),
        .clamp = compatibility ? gl_integer(gl, GL_CLAMP_FRAGMENT_COLOR) : GL_FALSE,
    };
    gl->fn.GetFloatv(GL_VIEWPORT, state->viewport);
    gl->fn.GetBooleanv(GL_COLOR_WRITEMASK, state->colour_mask);
    if (!gl->es) {
        gl->fn.GetIntegerv(GL_POLYGON_MODE, state->polygon_mode);
        gl->fn.PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    }
    // Only a compatibility context has a mode for each side.
    if (!compatibility)
        state->polygon_mode[1] = state->polygon_mode[0];
    if (state->clamp)
        gl->fn.ClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_FALSE);

    gl->fn.GenVertexArrays(1, &state->own_vertex_array);
    gl->fn.BindVertexArray(state->own_vertex_array);
    set_switches(gl, state, compatibility);
    set_viewport(gl, (GLfloat[]){0, 0, (GLfloat)width, (GLfloat)height});
    set_colour_mask(gl, (GLboolean[]){GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE});
    widen_depth_range(gl, state);
    gl->fn.DepthMask(GL_TRUE);
    gl->fn.DepthFunc(GL_ALWAYS);
}

void clgli_draw_end(const struct gl *gl, const struct draw_state *state)
{
    gl->fn.DepthFunc((GLenum)state->depth_function);
    gl->fn.DepthMask((GLboolean)state->depth_mask);
    if (state->narrow_depth_range)
        set_depth_range(gl, state->depth_range[0], state->depth_range[1]);
    set_colour_mask(gl, state->colour_mask);
    set_viewport(gl, state->viewport);
    for (size_t i = 0; i < state->flipped_count; i++)
        clgli_flip(gl, state->flipped[i]);
    gl->fn.BindVertexArray(state->vertex_array);
    gl->fn.DeleteVertexArrays(1, &state->own_vertex_array);

    if (state->clamp)
        gl->fn.ClampColor(GL_CLAMP_FRAGMENT_COLOR, (GLenum)state->clamp);
    if (!gl->es)
        gl->fn.PolygonMode(GL_FRONT_AND_BACK, (GLenum)state->polygon_mode[0]);
    if (state->polygon_mode[1] != state->polygon_mode[0])
        gl->fn.PolygonMode(GL_BACK, (GLenum)state->polygon_mode[1]);
}
