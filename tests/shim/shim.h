// An OpenCL loader layer that gives a real driver a fault. Each one defines shim_install.
#ifndef TESTS_SHIM_H
#define TESTS_SHIM_H

#include <CL/cl_layer.h>

// What lies below the layer.
extern cl_icd_dispatch shim_next;

// Replaces some of the functions, which start as those of shim_next.
void shim_install(cl_icd_dispatch *hooks);

// Answers an info query with these bytes.
cl_int shim_answer(const void *bytes, size_t size, size_t room, void *value, size_t *size_ret);

#endif
