#include "inline/object.h"

#include <stdlib.h>

cl_icd_dispatch dispatch_table;

void object_init(struct object *object, enum kind kind, void (*destroy)(void *object))
{
    *object = (struct object){&dispatch_table, kind, 1, 1, destroy};
}

void *object_hold(void *handle)
{
    struct object *object = handle;
    if (object)
        object->holds++;
    return handle;
}

void object_drop(void *handle)
{
    struct object *object = handle;
    if (object && --object->holds == 0) {
        object->kind = 0;
        object->destroy(object);
    }
}

cl_int object_retain(void *handle, enum kind kind, cl_int invalid)
{
    if (!is_a(handle, kind))
        return invalid;
    ((struct object *)object_hold(handle))->references++;
    return CL_SUCCESS;
}

cl_int object_release(void *handle, enum kind kind, cl_int invalid)
{
    struct object *object = handle;
    if (!is_a(handle, kind) || object->references == 0)
        return invalid;
    object->references--;
    object_drop(object);
    return CL_SUCCESS;
}

void *duplicate(const void *bytes, size_t size)
{
    void *copy = size ? malloc(size) : NULL;
    return copy ? memcpy(copy, bytes, size) : NULL;
}
