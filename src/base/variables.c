#include "base/variables.h"

#include "base/text.h"

#include <stdlib.h>

const char *clgli_variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

bool clgli_variable_is_on(const char *name)
{
    const char *value = clgli_variable(name);
    return value && !clgli_same_word(value, "0") && !clgli_same_word(value, "off") &&
           !clgli_same_word(value, "no") && !clgli_same_word(value, "none") &&
           !clgli_same_word(value, "false");
}
