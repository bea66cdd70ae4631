#include "driver/gl/conditional.h"

enum {
    NAME_GAP = 256,   // how far past the first free name to look
    MAX_NAMES = 4096, // past this it costs more than it saves
};

bool clgli_may_be_conditional(const struct gl *gl)
{
    if (gl->unconditional || (gl->es && !gl->fn.NV_conditional_render))
        return false;

    // Names that were generated and not yet used are no queries, but lie below a fresh name.
    GLuint fresh = 0;
    gl->fn.GenQueries(1, &fresh);
    gl->fn.DeleteQueries(1, &fresh);
    if (fresh > MAX_NAMES)
        return true;
    for (GLuint name = 1; name < fresh + NAME_GAP; name++)
        if (gl->fn.IsQuery(name))
            return true;
    return false;
}
