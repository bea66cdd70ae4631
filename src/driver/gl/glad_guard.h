// Comes before glad's source, which compares NULL when it had no memory for an extension's name.
#include <string.h>

#define strcmp(listed, wanted) ((listed) ? strcmp(listed, wanted) : 1)
