// The one device.
#ifndef CLGL_INLINE_DEVICE_H
#define CLGL_INLINE_DEVICE_H

#include "inline/object.h"

enum {
    PREFERRED_GROUP_MULTIPLE = 32,
};

extern struct _cl_device_id {
    struct object object;
} the_device;

// CL_SUCCESS if the device is there, and of this type.
cl_int device_find(cl_device_type type);

// Checks a list of devices that may be empty.
cl_int device_check_list(cl_uint count, const cl_device_id *devices);

void add_device_calls(cl_icd_dispatch *table);

#endif
